"""Saying that several names mean one tool."""

from omkg.graph.access import is_marked, set_private
from omkg.graph.change import Change
from omkg.graph.copying import copy_graphs
from omkg.graph.terms import Iri, node
from omkg.graph.tools.systems import describe_system, put_tool, tool_iri, tool_name
from omkg.model.errors import AccessError, OmkgError
from omkg.model.location import StoreLike
from omkg.store.store import Store
from omkg.workflows.repository.lookup import described


def alias(tool: str, *spellings: str, store: StoreLike = None) -> None:
    """Say that these names mean one tool. Stored systems that go by them become versions of it.

    >>> omkg.alias("Eager", "EagerMatcher")
    >>> omkg.view("demo", where="tool=EagerMatcher")["system"]
    ['Eager']
    """
    with Store.at(store).write() as change:
        reader, iri = change.reader, put_tool(change, tool)
        labels = set(spellings)
        for other in {tool_iri(change.base, tool_name(reader, spelling)) for spelling in spellings} - {iri}:
            labels.update(_merge(change, other, iri))
        own = reader.select("SELECT * { GRAPH $graph { ?tool skos:altLabel ?name } }", graph=iri / "aliases")
        stored = own.column("name")
        elsewhere = set(reader.values(iri, "skos:altLabel")) - set(stored)
        change.put(
            iri / "aliases", [iri], node(iri, None, {"skos:altLabel": sorted({*stored, *labels} - elsewhere)})
        )


def _merge(change: Change, other: Iri, tool: Iri) -> list[str]:
    """Move another tool's systems to this one, and give the names that it went by."""
    reader = change.reader
    _check_access(change, other, tool)
    systems = reader.select(
        "SELECT * { ?iri omkg:tool $tool ; rdfs:label ?name ; doap:revision ?version }", tool=other
    )
    own = reader.dependents([other]) - reader.dependents(systems.column("iri"))
    if own - {other, other / "aliases"}:
        raise OmkgError(
            f"{reader.value(other, 'rdfs:label')} is registered as a tool of its own; name it first"
        )
    for row in systems:
        owners = set(reader.values(row["iri"], "omkg:belongsTo")) - {other}
        describe_system(change, row["iri"], row["name"], row["version"], tool, *owners)
    change.removed |= own
    # What was withheld with the other tool is withheld with this one.
    for graph in reader.select(
        "SELECT DISTINCT ?g { GRAPH ?g { ?resource omkg:withheldWith $other } }", other=other
    )["g"]:
        copy_graphs(change, reader, [graph], lambda iri: tool if iri == other else iri)
    return [*reader.values(other, "rdfs:label"), *reader.values(other, "skos:altLabel")]


def _check_access(change: Change, other: Iri, tool: Iri) -> None:
    """One tool has one level of access, so joining two must neither hide nor reveal either."""
    reader = change.reader
    private, public = (other, tool) if is_marked(reader, other) else (tool, other)
    if not is_marked(reader, private) or is_marked(reader, public):
        return
    if reader.has(public):
        raise AccessError(
            f"{described(reader, private)} is private and {described(reader, public)} is not. "
            "Give both the same level with `omkg access` before joining them"
        )
    if public == tool:
        set_private(change, tool)
