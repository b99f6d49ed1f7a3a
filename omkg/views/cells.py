"""A stored run's cells, with their labels."""

from omkg.graph.cells import LINKS, alignment_iri
from omkg.graph.sparql import Source, bind, with_prefixes
from omkg.graph.terms import Iri, known
from omkg.model.table import Table

_CELLS = """SELECT ($verdict AS ?verdict) ?source ?relation ?target ?confidence ?source_label ?target_label
WHERE {
  GRAPH $alignment { $alignment $link ?cell }
  GRAPH ?g {
    ?cell align:entity1 ?source ; align:entity2 ?target ;
      align:relation ?relation ; align:measure ?confidence .
  }
  OPTIONAL { GRAPH ?g { ?cell omkg:label1 ?source_label } }
  OPTIONAL { GRAPH ?g { ?cell omkg:label2 ?target_label } }
  FILTER (CONTAINS(LCASE(CONCAT(STR(?source), " ", STR(?target), " ",
    COALESCE(?source_label, ""), " ", COALESCE(?target_label, ""))), $text))
}
ORDER BY STR(?source) STR(?target) ?relation
"""


def cells_query(run: Iri, verdict: str, text: str = "") -> str:
    """The cells with one verdict whose IRIs or labels contain the text."""
    values = {"alignment": alignment_iri(run), "link": known(LINKS[verdict]), "verdict": verdict}
    return with_prefixes(bind(_CELLS, {**values, "text": text.lower()}))


def cell_counts(source: Source, run: Iri) -> dict[str, int]:
    counting = (
        "SELECT ?link (COUNT(*) AS ?cells) { GRAPH $alignment { $alignment ?link ?cell } } GROUP BY ?link"
    )
    counts = {row["link"]: row["cells"] for row in source.select(counting, alignment=alignment_iri(run))}
    return {verdict: counts.get(known(link), 0) for verdict, link in LINKS.items()}


def cell_rows(source: Source, run: Iri, verdict: str) -> Table:
    return source.select(cells_query(run, verdict))
