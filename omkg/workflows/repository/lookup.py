"""Finding what a name stands for."""

from collections.abc import Collection
from typing import Literal, get_args

from omkg.graph.preferences.surveys import survey_iri
from omkg.graph.sparql.reader import Reader
from omkg.graph.terms import Iri, known, unslug
from omkg.graph.tools.systems import tool_iri, tool_name
from omkg.graph.vocabulary.ontology import VOCABULARY
from omkg.model.errors import OmkgError, unknown
from omkg.model.names import check_choice

Kind = Literal["campaign", "tool", "track", "survey", "harvest"]
KINDS = get_args(Kind)
_NAMED = "SELECT * { VALUES ?class { $classes } ?iri a ?class ; rdfs:label ?name }"


def find(
    reader: Reader, name: str, kind: str | None = None, removed: Collection[Iri] = ()
) -> tuple[str, Iri]:
    """The one campaign, tool, track, survey or harvest with this name, or the graph with this IRI.

    Failing that, one of the resources in `removed`, which the store need not hold any more.
    """
    check_choice("kind", kind or "campaign", KINDS)
    classes = {known(f"omkg:{each.title()}"): each for each in KINDS if kind in (None, each)}
    # A harvested track may have the name of one of ours; it goes with its harvest.
    theirs, spellings = reader.base / "harvest" + "/", {"tool": tool_name(reader, name)}
    named = [
        (classes[row["class"]], row["iri"], row["name"])
        for row in reader.select(_NAMED, classes=list(classes))
        if classes[row["class"]] != "track" or not row["iri"].startswith(theirs)
    ]
    found = [(each, iri) for each, iri, label in named if name == iri or label == spellings.get(each, name)]
    minted = {each: reader.base / each / name for each in classes.values()}
    minted |= {
        each: iri
        for each, iri in (("tool", tool_iri(reader.base, name)), ("survey", survey_iri(reader.base, name)))
        if each in minted
    }
    found = found or [(each, iri) for each, iri in minted.items() if iri in removed]
    if not found and (name in removed or name in reader.graphs()) and name not in (reader.base, VOCABULARY):
        return "graph", Iri(name)
    if not found:
        raise unknown(kind or "campaign, tool, track or survey", name, (label for _, _, label in named))
    if len(found) > 1:
        raise OmkgError(f"{name} names a {' and a '.join(each for each, _ in found)}; say which with `kind=`")
    return found[0]


def described(reader: Reader, iri: Iri) -> str:
    """Words for a resource by which `find` knows it again, also after it was removed."""
    types, label = reader.values(iri, "rdf:type"), reader.value(iri, "rdfs:label")
    for kind in KINDS:
        if known(f"omkg:{kind.title()}") in types:
            return f"the {kind} {label}"
        if iri.rpartition("/")[0] == reader.base / kind:
            return f"the removed {kind} {unslug(iri.rpartition('/')[2])}"
    return f"{label} <{iri}>" if label else f"<{iri}>"
