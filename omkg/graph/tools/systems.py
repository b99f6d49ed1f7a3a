"""Tools, their aliases, and systems: a system is one exact version of a tool."""

from functools import cache

from pyoxigraph import RdfFormat, Store

from omkg.formats.files import built_in
from omkg.graph.change import Change
from omkg.graph.sparql.reader import Reader
from omkg.graph.sparql.text import Source
from omkg.graph.terms import Iri, node

_SPELLINGS = """SELECT ?name ?spelling {
    GRAPH ?g { ?tool a omkg:Tool ; rdfs:label ?name }
    OPTIONAL { GRAPH ?h { ?tool skos:altLabel ?spelling } }
}"""


@cache
def _built_in_aliases() -> dict[str, str]:
    database = Store()
    database.load(path=built_in("ontology") / "data" / "aliases.ttl", format=RdfFormat.TURTLE)
    rows = database.query(
        "SELECT ?name ?spelling { ?tool <http://www.w3.org/2000/01/rdf-schema#label> ?name ; ?any ?spelling }"
    )
    return {row["spelling"].value.casefold(): row["name"].value for row in rows}  # type: ignore[union-attr]


def tool_names(source: Source) -> dict[str, str]:
    """Each known spelling, in folded case, with its tool's own name."""
    rows = source.select(_SPELLINGS)
    stored = {
        (row[key] or row["name"]).casefold(): row["name"] for key in ("name", "spelling") for row in rows
    }
    return {
        spelling: stored.get(name.casefold(), name) for spelling, name in _built_in_aliases().items()
    } | stored


def tool_name(reader: Reader, spelling: str) -> str:
    return tool_names(reader).get(spelling.casefold(), spelling)


def tool_iri(base: Iri, name: str) -> Iri:
    """The same for any letter case of the name."""
    return base / "tool" / name.casefold()


def put_tool(change: Change, spelling: str) -> Iri:
    """The tool that goes by this name, made if it is new. Further metadata goes in a graph that belongs to it."""
    name = tool_name(change.reader, spelling)
    iri = tool_iri(change.base, name)
    if not change.has(iri):
        change.put(iri, [], node(iri, "omkg:Tool, doap:Project", {"rdfs:label": name}))
    return iri


def system_iri(base: Iri, name: str, version: str) -> Iri:
    return base / "system" / name / version


def put_system(change: Change, name: str, version: str, tool: str = "") -> Iri:
    """The system keeps its name as it was submitted; its tool is found through the aliases."""
    iri = system_iri(change.base, name, version)
    if not change.has(iri):
        describe_system(change, iri, name, version, put_tool(change, tool or name))
    return iri


def describe_system(change: Change, iri: Iri, name: str, version: str, tool: Iri, *owners: Iri) -> None:
    facts = {"rdfs:label": name, "doap:revision": version, "omkg:tool": tool}
    change.put(iri, [tool, *owners], node(iri, "omkg:System, doap:Version", facts))
