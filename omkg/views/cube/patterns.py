"""The graph patterns of a view. Oxigraph's planner has no statistics, so their order and form matter."""

from collections.abc import Iterable, Sequence

from omkg.formats.tabular.sheets import number
from omkg.graph.campaigns.observations import KIND_IRIS
from omkg.graph.terms import Iri, term
from omkg.model.errors import OmkgError
from omkg.model.namespaces import compact
from omkg.model.ontology import ALL
from omkg.views.cube.conditions import Condition
from omkg.views.cube.dimensions import Dimension
from omkg.views.cube.summary import CampaignSummary

Selections = Sequence[tuple[Dimension, Condition]]
# Each data set or campaign to read, with what its campaign holds.
Anchors = Sequence[tuple[Iri, CampaignSummary]]


def observations(
    keys: Sequence[Dimension], selections: Selections, anchors: Anchors, read: Iterable[str], *, scan: bool
) -> list[str]:
    """Observations with their dimensions, and the patterns in `read`.

    With `scan`, each property is read whole and joined by hash, which beats looking up most of a large cube.
    """
    used, seed = _used(keys, selections)
    links = [f"?_o omkg:{via} ?_{via} ." for via in dict.fromkeys(by.via for by in used if by.via)]
    anchored, listing = "?_o qb:dataSet ?_anchor .", _listing(used, anchors)
    if seed:
        found = [*seed, *_in_graph([links[0], anchored, *links[1:], *read]), *listing]
    elif scan:
        found = [
            *listing,
            *_in_graph([anchored]),
            *(_scanned(f"GRAPH ?_any {{ {line} }}") for line in [*read, *links]),
        ]
    else:
        found = [*listing, *_in_graph([anchored, *links, *read])]
    metadata = [
        _scanned(line) if scan and not seed and line.startswith("GRAPH") else line
        for line in _metadata(used, seed)
    ]
    return [*found, *metadata, *_filters(selections)]


def runs(
    keys: Sequence[Dimension],
    selections: Selections,
    anchors: Anchors,
    statuses: Iterable[str],
    kinds: Iterable[str] = (ALL,),
) -> list[str]:
    """Runs that have one of the statuses, with their dimensions. Each stands for each of the kinds of entity."""
    used, _ = _used(keys, selections)
    links = [f"?_run omkg:{via} ?_{via} ." for via in ("system", "test") if any(by.via == via for by in used)]
    listed = " ".join(compact(KIND_IRIS[kind]) for kind in kinds)
    return [
        f"VALUES ?_status {{ {' '.join(map(term, sorted(statuses)))} }}",
        *([f"VALUES ?_entityKind {{ {listed} }}"] if any(by.column == "kind" for by in used) else []),
        *_listing(used, anchors),
        *_in_graph(["?_run omkg:status ?_status .", "?_run omkg:campaign ?_anchor .", *links]),
        *_metadata(used, []),
        *_filters(selections),
    ]


def _used(keys: Sequence[Dimension], selections: Selections) -> tuple[list[Dimension], list[str]]:
    """The dimensions to find, and the patterns of a selective filter to start from, if there is one."""
    seeds = [(by, condition) for by, condition in selections if by.selective and condition.operator == "="][
        :1
    ]
    used = list(dict.fromkeys([*(by for by, _ in seeds), *keys, *(by for by, _ in selections)]))
    values = (f"VALUES ?{by.column} {{ {' '.join(map(term, condition.values))} }}" for by, condition in seeds)
    return used, [*values, *(pattern for by, _ in seeds for pattern in by.patterns)]


def _listing(used: Sequence[Dimension], anchors: Anchors) -> list[str]:
    listed = [by.column for by in used if not by.via]
    rows = (
        " ".join(map(term, [iri, *(summary.metadata[name] for name in listed)])) for iri, summary in anchors
    )
    return [
        f"VALUES ({' '.join(f'?{name}' for name in ['_anchor', *listed])}) {{",
        *(f"  ({row})" for row in rows),
        "}",
    ]


def _in_graph(lines: Iterable[str]) -> list[str]:
    return ["GRAPH ?_g {", *(f"  {line}" for line in lines), "}"]


def _scanned(pattern: str) -> str:
    # Runs have labels too, and are many.
    pattern = pattern.replace("{ ?_system ", "{ ?_system a omkg:System ; ").replace(
        "{ ?_test ", "{ ?_test a omkg:TestCase ; "
    )
    shared = dict.fromkeys(word for word in pattern.split() if word.startswith("?") and word != "?_any")
    return f"{{ SELECT {' '.join(shared)} {{ {pattern} }} }}"


def _metadata(used: Sequence[Dimension], seed: Sequence[str]) -> list[str]:
    """OPTIONAL and BIND close a block of joins, so they go last."""
    lines = (line for line in dict.fromkeys(line for by in used for line in by.patterns) if line not in seed)
    return sorted(lines, key=lambda line: not line.startswith("GRAPH"))


def _filters(selections: Selections) -> list[str]:
    return [filter_by(f"?{by.column}", condition, by.numeric) for by, condition in selections]


def filter_by(variable: str, condition: Condition, numeric: bool) -> str:
    values = [number(text) if numeric else text for text in condition.values]
    if None in values or (condition.operator not in ("=", "!=") and len(values) > 1):
        raise OmkgError(
            f"{condition.name} {condition.operator} takes one number, not {','.join(condition.values)}"
        )
    either = " && " if condition.operator == "!=" else " || "
    left = variable if numeric else f"STR({variable})"
    tests = either.join(f"{left} {condition.operator} {term(value)}" for value in values)
    return f"FILTER (isNumeric({variable}) && ({tests}))" if numeric else f"FILTER ({tests})"


def in_rounds(rounds: Iterable[Sequence[object]]) -> list[str]:
    """Each observation once for every round that its repeat stands in."""
    return [
        *_in_graph(["?_o omkg:campaign ?_campaign .", "?_o omkg:system ?_system ."]),
        "VALUES (?_campaign ?_system ?run ?_round) {",
        *(f"  ({' '.join(map(term, row))})" for row in rounds),
        "}",
    ]


def of_same_run(read: Iterable[str]) -> list[str]:
    """Patterns for another cube's observation, ?_lender, of the same run and kind of entity."""
    own = _in_graph(["?_o omkg:run ?_run .", "?_o omkg:entityKind ?_entityKind ."])
    lent = ["?_lender omkg:run ?_run .", "?_lender omkg:entityKind ?_entityKind .", *read]
    return [*own, "GRAPH ?_lending {", *(f"  {line}" for line in lent), "}"]
