"""The graph patterns that read cells, in the form that suits their number."""

from omkg.graph.sparql.reader import Reader
from omkg.graph.terms import Iri

_PARTS = {"source": "align:entity1", "target": "align:entity2", "relation": "align:relation"}
_LABELS = {"source_label": "omkg:label1", "target_label": "omkg:label2"}
# Fewer cells are looked up in less time than a scan takes to plan.
_MANY = 200
# Looking up one cell costs as much as scanning this many.
_SCANS_PER_LOOKUP = 15
_CELLS_UP_TO = "SELECT (COUNT(*) AS ?n) { SELECT ?c { GRAPH $graph { ?c align:entity1 ?source } } LIMIT %d }"


def is_worth_scanning(reader: Reader, graph: Iri, wanted: int) -> bool:
    """Whether so many cells are a large share of the graph's."""
    most = wanted * _SCANS_PER_LOOKUP
    return wanted >= _MANY and reader.select(_CELLS_UP_TO % most, graph=graph)[0]["n"] < most


def in_graph(graph: str, pattern: str, *, scan: bool) -> str:
    """With `scan` it is a subquery, which Oxigraph reads whole and joins by hash, with no lookup for each row."""
    found = f"GRAPH {graph} {{ {pattern} }}"
    variables = " ".join(word for word in pattern.split() if word.startswith("?"))
    return f"{{ SELECT {variables} {{ {found} }} }}" if scan else found


def cell_parts(graph: str, cell: str = "?cell", prefix: str = "", *, scan: bool) -> list[str]:
    """They bind `?source`, `?target` and `?relation`, each after the prefix."""
    return [in_graph(graph, f"{cell} {link} ?{prefix}{name}", scan=scan) for name, link in _PARTS.items()]


def cell_confidence(graph: str, *, scan: bool) -> str:
    return in_graph(graph, "?cell align:measure ?confidence", scan=scan)


def cell_labels(graph: str, cell: str = "?cell", prefix: str = "", *, scan: bool) -> list[str]:
    return [
        f"OPTIONAL {{ {in_graph(graph, f'{cell} {link} ?{prefix}{name}', scan=scan)} }}"
        for name, link in _LABELS.items()
    ]
