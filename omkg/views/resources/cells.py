"""A stored run's cells, with their labels and the kinds of their errors."""

from omkg.graph.alignments.cells import LINKS, alignment_iri, reference_iri
from omkg.graph.alignments.mistakes import KIND_LINKS, mistakes_iri
from omkg.graph.sparql.reader import Reader
from omkg.graph.sparql.text import Source, bind, with_prefixes
from omkg.graph.terms import Iri, known
from omkg.model.rows import Row
from omkg.model.run import ERROR_KINDS, ERROR_VERDICTS, UNMATCHED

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
_COUNTERPART = """
  ?error ?counterpart_source ?counterpart_relation ?counterpart_target
  ?counterpart_source_label ?counterpart_target_label"""
_KINDS = "".join(f'\n    IF(?kind = {link}, "{kind}", ?unbound),' for kind, link in KIND_LINKS.items())
# `?other` is always bound, since otherwise it would match every cell.
_MISTAKE = f"""
  OPTIONAL {{ GRAPH $errors {{ ?cell ?kind ?counterpart }} }}
  BIND (COALESCE({_KINDS} "{UNMATCHED}") AS ?error)
  BIND (COALESCE(?counterpart, $errors) AS ?other)
  OPTIONAL {{ GRAPH $others {{
    ?other align:entity1 ?counterpart_source ; align:relation ?counterpart_relation ; align:entity2 ?counterpart_target
  }} }}
  OPTIONAL {{ GRAPH $others {{ ?other omkg:label1 ?counterpart_source_label }} }}
  OPTIONAL {{ GRAPH $others {{ ?other omkg:label2 ?counterpart_target_label }} }}"""
_ORDER = " ORDER BY ?source ?cell"
_CONTAINING = """
      FILTER EXISTS {
        GRAPH $graph { ?cell ?property ?name }
        FILTER (!isNumeric(?name) && CONTAINS(LCASE(STR(?name)), $text))
      }"""


def cells_query(reader: Reader, run: Iri, verdict: str, text: str = "", page: range | None = None) -> str:
    """The cells with one verdict whose IRIs or labels contain the text."""
    values = {"alignment": alignment_iri(run), "link": known(LINKS[verdict]), "verdict": verdict}
    graphs = [alignment_iri(run), reference_iri(reader.value(run, "omkg:test"))]
    values["graph"], others = reversed(graphs) if verdict == "missed" else graphs
    columns = mistake = ""
    if verdict in ERROR_VERDICTS and reader.has(mistakes_iri(run)):
        columns, mistake = _COUNTERPART, _MISTAKE
        values |= {"errors": mistakes_iri(run), "others": others}
    cut = f"{_ORDER} LIMIT {len(page)} OFFSET {page.start}" if page else ""
    query = _CELLS % (columns, _CONTAINING if text else "", cut, mistake, _ORDER if page else "")
    return with_prefixes(bind(query, {**values, "text": text.lower()} if text else values))


def cell_counts(source: Source, run: Iri) -> dict[str, int]:
    counting = (
        "SELECT ?link (COUNT(*) AS ?cells) { GRAPH $alignment { $alignment ?link ?cell } } GROUP BY ?link"
    )
    counts = {row["link"]: row["cells"] for row in source.select(counting, alignment=alignment_iri(run))}
    return {verdict: counts.get(known(link), 0) for verdict, link in LINKS.items()}


def error_counts(reader: Reader, run: Iri, verdict: str) -> dict[str, int]:
    """How many cells with the verdict are of each kind that occurs."""
    if verdict not in ERROR_VERDICTS or not reader.has(mistakes_iri(run)):
        return {}
    rows = reader.select(
        """SELECT ?kind (COUNT(*) AS ?cells) {
            GRAPH $alignment { $alignment $link ?cell } OPTIONAL { GRAPH $errors { ?cell ?kind ?counterpart } }
        } GROUP BY ?kind""",
        alignment=alignment_iri(run),
        link=known(LINKS[verdict]),
        errors=mistakes_iri(run),
    )
    kinds = {known(link): kind for kind, link in KIND_LINKS.items()}
    counts = {kinds.get(row["kind"], UNMATCHED): row["cells"] for row in rows}
    return {kind: counts[kind] for kind in ERROR_KINDS if kind in counts}


def cell_rows(reader: Reader, run: Iri, verdict: str) -> list[Row]:
    """Sorted here, since Oxigraph reads a text from disk each time that it compares two."""
    rows = reader.select(cells_query(reader, run, verdict))
    return sorted(rows, key=lambda row: (row["source"], row["target"], row["relation"]))
