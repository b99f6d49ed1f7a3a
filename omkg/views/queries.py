"""A named query with its parameters as users type them."""

from collections.abc import Callable, Mapping

from omkg.graph.sparql.library import NamedQuery
from omkg.graph.sparql.text import Source
from omkg.graph.tools.systems import tool_names
from omkg.measures.catalogue import meant_by
from omkg.model.errors import OmkgError, unknown

_CLASSES = {
    "campaign": "omkg:Campaign",
    "system": "omkg:System",
    "test": "omkg:TestCase",
    "track": "omkg:Track",
}


def bound_query(
    query: NamedQuery, parameters: Mapping[str, object], source: Source | None, tell: Callable[[str], None]
) -> str:
    """The query's text, with each name in it as the source spells it. `tell` hears of those that it lacks."""
    return query.bound({name: _value(name, given, source, tell) for name, given in parameters.items()})


def _value(name: str, given: object, source: Source | None, tell: Callable[[str], None]) -> object:
    if not isinstance(given, str):
        return given
    if name == "repeat":
        if not given.strip().isdecimal():
            raise OmkgError(f"a repeat is a whole number, not {given!r}")
        return int(given)
    if name == "measure":
        return (
            given
            if source and _is_measure(source, given)
            else next((each.id for each in meant_by(given, {})), given)
        )
    if source and name == "tool":
        return tool_names(source).get(given.casefold(), given)
    if source and name in _CLASSES:
        stored = source.select(
            f"SELECT DISTINCT ?name {{ GRAPH ?x {{ ?x a {_CLASSES[name]} ; rdfs:label ?name }} }}"
        )["name"]
        alike = [each for each in stored if each.casefold() == given.casefold()]
        if not alike and given:
            tell(str(unknown(name, given, stored)))
        return alike[0] if len(alike) == 1 else given
    return given


def _is_measure(source: Source, name: str) -> bool:
    return bool(
        source.select("SELECT ?p { GRAPH ?g { ?p dcterms:identifier $id ; omkg:direction ?d } }", id=name)
    )
