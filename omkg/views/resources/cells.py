"""A stored run's cells, with their labels."""

from collections.abc import Mapping

from omkg.graph.alignments.cells import CUT_LINK, LINKS, alignment_iri, count_cells, cut_iri, home_of_cells
from omkg.graph.alignments.patterns import (
    cell_confidence,
    cell_labels,
    cell_parts,
    in_graph,
    is_worth_scanning,
)
from omkg.graph.sparql.reader import Reader
from omkg.graph.sparql.text import bind, with_prefixes
from omkg.graph.terms import Iri, known
from omkg.model.rows import Row
from omkg.views.resources.mistakes import mistake_clauses

# Stands beside the verdicts, for the cells below the threshold.
CUT = "cut"
_VARIABLES = "?source ?relation ?target ?confidence ?source_label ?target_label"
# The page is cut before the details are fetched, which is several times quicker on a large alignment.
_PAGE = "{{ SELECT ?cell WHERE {{\n      {}\n  }}{} LIMIT {} OFFSET {} }}"
_ORDER = " ORDER BY ?source ?cell"
_CONTAINING = """FILTER EXISTS {
        GRAPH $graph { ?cell ?property ?name }
        FILTER (!isNumeric(?name) && CONTAINS(LCASE(STR(?name)), $text))
      }"""


def page_query(reader: Reader, run: Iri, verdict: str, text: str, page: range, *, in_order: bool) -> str:
    """Some of the cells with one verdict whose IRIs or labels contain the text.

    They are `in_order` of their source, for which all must be read, or else in the order that the store keeps.
    """
    holder, link = _holder(run, verdict)
    parts, order = cell_parts("$graph", scan=False), _ORDER if in_order else ""
    choosing = [in_graph("$holder", f"$holder {link} ?cell", scan=False)]
    choosing += parts[:1] if in_order else []
    choosing += [_CONTAINING] if text else []
    chosen = _PAGE.format("\n      ".join(choosing), order, len(page), page.start)
    query = _query([chosen, *parts], *mistake_clauses(reader, run, verdict, scan=False), scan=False) + order
    values = {"holder": holder, "graph": home_of_cells(reader, holder, link), "verdict": verdict}
    return with_prefixes(bind(query + "\n", {**values, "text": text.lower()} if text else values))


def _holder(run: Iri, verdict: str) -> tuple[Iri, str]:
    return (cut_iri(run), CUT_LINK) if verdict == CUT else (alignment_iri(run), LINKS[verdict])


def _query(cells: list[str], variables: str, mistakes: list[str], *, scan: bool) -> str:
    patterns = [*cells, cell_confidence("$graph", scan=scan), *cell_labels("$graph", scan=scan), *mistakes]
    where = "".join(f"\n  {pattern}" for pattern in patterns)
    return f"SELECT ($verdict AS ?verdict) {_VARIABLES}{variables}\nWHERE {{{where}\n}}"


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
    holder, link = _holder(run, verdict)
    if not (count := count_cells(reader, holder, link)):
        return []
    graph = home_of_cells(reader, holder, link)
    scan = is_worth_scanning(reader, graph, count)
    cells = [in_graph("$holder", f"$holder {link} ?cell", scan=scan), *cell_parts("$graph", scan=scan)]
    variables, mistakes = mistake_clauses(reader, run, verdict, scan=scan) if why else ("", [])
    query = _query(cells, variables, mistakes, scan=scan)
    rows = reader.select(query, holder=holder, graph=graph, verdict=verdict)
    # Plain strings sort in half the time of IRIs.
    return sorted(rows, key=lambda row: (str(row["source"]), str(row["target"]), row["relation"]))
