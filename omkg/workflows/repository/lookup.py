"""Finding what a name stands for."""

from omkg.graph.sparql.reader import Reader
from omkg.graph.terms import Iri, known
from omkg.graph.tools.systems import tool_name
from omkg.graph.vocabulary.ontology import VOCABULARY
from omkg.model.errors import OmkgError, unknown
from omkg.model.table import Table

KINDS = ("campaign", "tool", "track", "survey", "harvest")
_NAMED = "SELECT * { VALUES ?class { $classes } ?iri a ?class ; rdfs:label ?name }"


def find(reader: Reader, name: str, kind: str | None = None) -> tuple[str, Iri]:
    """The one campaign, tool, track or survey with this name, or the graph with this IRI."""
    classes = {known(f"omkg:{each.title()}"): each for each in KINDS if kind in (None, each)}
    rows = reader.select(_NAMED, classes=list(classes))
    spellings = {"tool": tool_name(reader, name)}
    # A harvested track may have the name of one of ours; it goes with its harvest.
    theirs = reader.base / "harvest" + "/"
    rows = Table.of(
        (r for r in rows if classes[r["class"]] != "track" or not r["iri"].startswith(theirs)), rows.columns
    )
    found = [
        (classes[row["class"]], row["iri"])
        for row in rows
        if row["iri"] == name or row["name"] == spellings.get(classes[row["class"]], name)
    ]
    if not found and name in reader.graphs() and name not in (reader.base, VOCABULARY):
        return "graph", Iri(name)
    if not found:
        raise unknown(kind or "campaign, tool, track or survey", name, rows.column("name"))
    if len(found) > 1:
        raise OmkgError(f"{name} names a {' and a '.join(kind for kind, _ in found)}; say which with `kind=`")
    return found[0]
