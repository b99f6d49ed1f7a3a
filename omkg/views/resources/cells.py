"""A stored run's cells, with their labels."""

from collections.abc import Mapping

from omkg.graph.alignments.cells import CUT_LINK, LINKS, alignment_iri, cut_iri, reference_iri
from omkg.graph.sparql.reader import Reader
from omkg.graph.sparql.text import bind, with_prefixes
from omkg.graph.terms import Iri, known
from omkg.model.rows import Row
from omkg.views.resources.mistakes import mistake_clauses

# Stands beside the verdicts, for the cells below the threshold.
CUT = "cut"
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
    holder, link = (cut_iri(run), CUT_LINK) if verdict == CUT else (alignment_iri(run), LINKS[verdict])
    values = {"alignment": holder, "link": known(link), "verdict": verdict}
    values["graph"] = reference_iri(reader.value(run, "omkg:test")) if verdict == "missed" else holder
    cut = f"{_ORDER} LIMIT {len(page)} OFFSET {page.start}" if page else ""
    variables, mistake = mistake_clauses(reader, run, verdict) if why else ("", "")
    query = _CELLS % (variables, _CONTAINING if text else "", cut, mistake, _ORDER if page else "")
    return with_prefixes(bind(query, {**values, "text": text.lower()} if text else values))


def cell_counts(reader: Reader, run: Iri) -> dict[str, int]:
    """By verdict, and under `CUT` where the run has a threshold."""
    counts = _counts(reader, alignment_iri(run), LINKS)
    return counts | _counts(reader, cut_iri(run), {CUT: CUT_LINK}) if reader.has(cut_iri(run)) else counts


def _counts(reader: Reader, holder: Iri, links: Mapping[str, str]) -> dict[str, int]:
    counting = "SELECT ?link (COUNT(*) AS ?cells) { GRAPH $holder { $holder ?link ?cell } } GROUP BY ?link"
    counts = {row["link"]: row["cells"] for row in reader.select(counting, holder=holder)}
    return {verdict: counts.get(known(link), 0) for verdict, link in links.items()}


def cell_rows(reader: Reader, run: Iri, verdict: str, *, why: bool = False) -> list[Row]:
    """Sorted here, since Oxigraph reads a text from disk each time that it compares two."""
    rows = reader.select(cells_query(reader, run, verdict, why=why))
    return sorted(rows, key=lambda row: (row["source"], row["target"], row["relation"]))
