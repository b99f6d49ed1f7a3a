"""Whether axioms hold of a single thing that is in every class, is related to itself, and has no data values.

If they do, nothing in them can make a class empty. Nor can a cell between two of their entities, since
every such inclusion holds there too.
"""

from collections.abc import Sequence

from omkg.reasoning.nodes import NOTHING, NUMBER, is_role
from omkg.reasoning.owl.axioms import OwlAxiom, Terms
from omkg.reasoning.owl.triples import is_built_in

_ALWAYS = frozenset(
    {
        "DataPropertyDomain",
        "DataPropertyRange",
        "FunctionalDataProperty",
        "SubDataPropertyOf",
        "DisjointDataProperties",
        "NegativeDataPropertyAssertion",
        "SubObjectPropertyOf",
        "FunctionalObjectProperty",
        "TransitiveObjectProperty",
        "ReflexiveObjectProperty",
        "ObjectPropertyAssertion",
        "SameIndividual",
        "HasKey",
    }
)


def holds_of_one_thing(axioms: Sequence[OwlAxiom], terms: Terms) -> bool:
    # The top and bottom properties are not ours to choose.
    return all(_holds(axiom, terms) for axiom in axioms) and not any(
        is_role(node) and is_built_in(node[1:]) for part in (*axioms, *terms.values()) for node in part[1:]
    )


def _holds(axiom: OwlAxiom, terms: Terms) -> bool:
    keyword, *nodes = axiom
    if keyword == "SubClassOf":
        return _is_in(nodes[1], terms) or not _is_in(nodes[0], terms)
    if keyword == "ClassAssertion":
        return _is_in(nodes[0], terms)
    if keyword in ("ObjectPropertyDomain", "ObjectPropertyRange"):
        return _is_in(nodes[1], terms)
    return keyword in _ALWAYS


def _is_in(node: str, terms: Terms) -> bool:
    if node not in terms:
        return node != NOTHING
    keyword, *nodes = terms[node]
    if keyword.endswith("Cardinality"):
        values = NUMBER + ("1" if keyword.startswith("Object") and _is_in(nodes[2], terms) else "0")
        if "Max" in keyword:
            return values == nodes[0] or nodes[0] != NUMBER + "0"
        # A least count of 0 or 1 is read as something simpler.
        return "Exact" in keyword and values == nodes[0]
    if keyword == "ObjectIntersectionOf":
        return all(_is_in(member, terms) for member in nodes)
    if keyword == "ObjectUnionOf":
        return any(_is_in(member, terms) for member in nodes)
    if keyword == "ObjectComplementOf":
        return not _is_in(nodes[0], terms)
    if keyword in ("ObjectSomeValuesFrom", "ObjectAllValuesFrom"):
        return _is_in(nodes[1], terms)
    return keyword != "DataSomeValuesFrom"
