"""A stored run's cells, with their labels."""

from omkg.graph.alignments.cells import LINKS, alignment_iri, reference_iri
from omkg.graph.sparql.reader import Reader
from omkg.graph.sparql.text import Source, bind, with_prefixes
from omkg.graph.terms import Iri, known
from omkg.model.rows import Row
from omkg.views.resources.mistakes import mistake_clauses

# The page is cut before the details are fetched, which is several times quicker on a large alignment.
_CELLS = """SELECT ($verdict AS ?verdict) ?source ?relation ?target ?confidence ?source_label ?target_label%s
WHERE {
  {
    SELECT ?cell ?source WHERE {
      GRAPH $alignment { $alignment $link ?cell }
      GRAPH $graph { ?cell align:entity1 ?source }%s
    }%s
  }
  GRAPH $graph { ?cell align:entity2 ?target ; align:relation ?relation ; align:measure ?confidence }
  OPTIONAL { GRAPH $graph { ?cell omkg:label1 ?source_label } }
  OPTIONAL { GRAPH $graph { ?cell omkg:label2 ?target_label } }%s
}%s
"""
_ORDER = " ORDER BY ?source ?cell"
_CONTAINING = """
      FILTER EXISTS {
        GRAPH $graph { ?cell ?property ?name }
        FILTER (!isNumeric(?name) && CONTAINS(LCASE(STR(?name)), $text))
      }"""


def cells_query(
    reader: Reader, run: Iri, verdict: str, text: str = "", page: range | None = None, *, why: bool = True
) -> str:
    """The cells with one verdict whose IRIs or labels contain the text."""
    values = {"alignment": alignment_iri(run), "link": known(LINKS[verdict]), "verdict": verdict}
    missed = verdict == "missed"
    values["graph"] = reference_iri(reader.value(run, "omkg:test")) if missed else alignment_iri(run)
    cut = f"{_ORDER} LIMIT {len(page)} OFFSET {page.start}" if page else ""
    variables, mistake = mistake_clauses(reader, run, verdict) if why else ("", "")
    query = _CELLS % (variables, _CONTAINING if text else "", cut, mistake, _ORDER if page else "")
    return with_prefixes(bind(query, {**values, "text": text.lower()} if text else values))


def cell_counts(source: Source, run: Iri) -> dict[str, int]:
    counting = (
        "SELECT ?link (COUNT(*) AS ?cells) { GRAPH $alignment { $alignment ?link ?cell } } GROUP BY ?link"
    )
    counts = {row["link"]: row["cells"] for row in source.select(counting, alignment=alignment_iri(run))}
    return {verdict: counts.get(known(link), 0) for verdict, link in LINKS.items()}


def cell_rows(reader: Reader, run: Iri, verdict: str, *, why: bool = False) -> list[Row]:
    """Sorted here, since Oxigraph reads a text from disk each time that it compares two."""
    rows = reader.select(cells_query(reader, run, verdict, why=why))
    return sorted(rows, key=lambda row: (row["source"], row["target"], row["relation"]))
