"""The metadata that results can be grouped and filtered by, each as the SPARQL that finds it."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from omkg.formats.tabular.spellings import measure_id
from omkg.graph.campaigns.observations import KIND_IRIS
from omkg.graph.terms import term
from omkg.model.errors import OmkgError, unknown
from omkg.model.factors import FACTOR_NAME, Level
from omkg.model.namespaces import PREFIXES, compact
from omkg.model.rows import RESERVED_COLUMNS, is_number


@dataclass(frozen=True)
class Dimension:
    column: str
    meaning: str
    # The observation's property that leads to it, bound to ?_system, ?_test and so on.
    # A campaign's own metadata has none: the query lists it beside each data set.
    via: str = ""
    patterns: tuple[str, ...] = ()
    numeric: bool = False
    # Whether the patterns also lead from a value back to its resources, so a filter can start there.
    selective: bool = False
    # Of a factor: those that the view's campaigns have.
    levels: tuple[Level, ...] = ()


# The dimensions that some campaigns' systems bring, by name.
Factors = Mapping[str, Dimension]
_NO_FACTORS: Factors = {}


def _stated(column: str, meaning: str, via: str, predicate: str, numeric: bool = False) -> Dimension:
    pattern = f"GRAPH ?_{via} {{ ?_{via} {predicate} ?{column} }}"
    return Dimension(column, meaning, via, (pattern,), numeric, selective=via != "run")


def _optional(column: str, meaning: str, owner: str, predicate: str, numeric: bool = False) -> Dimension:
    """An unbound key would join with everything, so a missing value is the empty string."""
    patterns = (
        f"OPTIONAL {{ GRAPH ?_{column}_graph {{ ?_{owner} {predicate} ?_{column}_value }} }}",
        f'BIND (COALESCE(?_{column}_value, "") AS ?{column})',
    )
    if owner == "tool":
        return Dimension(column, meaning, "system", (_TOOL, *patterns), numeric)
    return Dimension(column, meaning, owner, patterns, numeric)


def _kind_name() -> str:
    expression = '""'
    for name, iri in reversed(KIND_IRIS.items()):
        expression = f"IF(?_entityKind = {compact(iri)}, {term(name)}, {expression})"
    return f"BIND ({expression} AS ?kind)"


_TOOL = "GRAPH ?_system { ?_system omkg:tool ?_tool }"
DIMENSIONS = {
    "system": _stated("system", "The system, as its name was submitted", "system", "rdfs:label"),
    "tool": Dimension(
        "tool",
        "The tool, whatever the spelling",
        "system",
        (_TOOL, "GRAPH ?_tool { ?_tool rdfs:label ?tool }"),
    ),
    "version": _stated("version", "The tool's version", "system", "doap:revision"),
    "test": _stated("test", "The test case", "test", "rdfs:label"),
    "group": _optional("group", "The test group, such as 2xx", "test", "omkg:testGroup"),
    "test_size": _optional(
        "test_size", "The entities in a case's ontologies", "test", "omkg:entityCount", True
    ),
    "kind": Dimension("kind", "all, class, property or instance", "entityKind", (_kind_name(),)),
    "run": _stated("run", "The number of a repeated run", "run", "omkg:repeat", True),
    "status": _stated("status", "ok, missing, unreadable, or how the matcher failed", "run", "omkg:status"),
    "campaign": Dimension("campaign", "The campaign"),
    "track": Dimension("track", "The campaign's track"),
    "year": Dimension("year", "The campaign's year", numeric=True),
    "profile": Dimension("profile", "The campaign's scoring rules"),
    "origin": Dimension("origin", "computed, published, or the repository that it was harvested from"),
}
_SYNONYMS = {
    "case": "test",
    "testcase": "test",
    "test_case": "test",
    "entities": "test_size",
    "repeat": "run",
}
_SYNONYMS |= {"entity_kind": "kind", "type": "kind", "test_group": "group", "matcher": "system"}


def factor_dimensions(systems: Iterable[Mapping[str, Level]]) -> Factors:
    """From each system's factors. A name becomes a variable, and may have come from another server."""
    levels: dict[str, dict[Level, None]] = {}
    for name, level in (factor for factors in systems for factor in factors.items()):
        if FACTOR_NAME.fullmatch(name) and name not in RESERVED_COLUMNS:
            levels.setdefault(name, {})[level] = None
    return {name: _factor(name, tuple(own)) for name, own in levels.items()}


def _factor(name: str, levels: tuple[Level, ...]) -> Dimension:
    factor, value = f"?_factor_{name}", f"?_level_{name}"
    stated = f"?_system omkg:factor {factor} . {factor} rdfs:label {term(name)} ; omkg:level {value}"
    patterns = (f"OPTIONAL {{ GRAPH {factor} {{ {stated} }} }}", f'BIND (COALESCE({value}, "") AS ?{name})')
    return Dimension(name, "A factor", "system", patterns, all(map(is_number, levels)), levels=levels)


def find_dimension(name: str, factors: Factors = _NO_FACTORS) -> Dimension | None:
    """A factor, a usual dimension, or any property of a tool, system or test, as in `tool.doap:license`."""
    alike = (factor for own, factor in factors.items() if measure_id(own) == measure_id(name))
    if factor := factors.get(name) or next(alike, None):
        return factor
    found = re.fullmatch(r"(tool|system|test)\.(\w+):([A-Za-z][\w-]*\w)", name, re.ASCII)
    if found and found[2] in PREFIXES:
        column = f"{found[1]}_{found[3].replace('-', '_')}"
        return _optional(column, name, found[1], f"{found[2]}:{found[3]}")
    return DIMENSIONS.get(_SYNONYMS.get(name.lower(), name.lower()))


def dimension(name: str, factors: Factors = _NO_FACTORS) -> Dimension:
    found = find_dimension(name, factors)
    if found is None and name.lower() == "size":
        raise OmkgError("size is a measure, the alignment's. The dimension of a case's entities is test_size")
    if found is None:
        raise unknown("dimension", name, {*DIMENSIONS, *factors})
    return found
