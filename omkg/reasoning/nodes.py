"""Names for the parts of axioms, which are also the nodes of the subsumption graph.

A class is its IRI. Every other node starts with a sign that no IRI starts with, so an IRI that is
both a class and a property gives two nodes.
"""

from omkg.model.namespaces import OWL

THING, NOTHING = OWL + "Thing", OWL + "Nothing"

# The pairs of an object property, of its inverse, and of a data property.
FORTH, BACK, DATA = "→", "←", "⇒"
# Whatever has a value for a property, whatever is its own value, and one individual.
SOME, SELF, ONE = "∃", "↺", "{"
# An anonymous expression, a datatype or facet, a literal, and a cardinality.
TERM, DATATYPE, LITERAL, NUMBER = "_", "⌗", '"', "#"
# Whatever has a value of a certain kind, and that value.
LINK, VALUE = "⊸", "·"
# Whatever is in all of some nodes.
BOTH = "⊓"
# Whatever an axiom speaks of that the fast pass does not follow in full.
DOUBT = "?"

# The first node is below the second.
Subsumption = tuple[str, str]


def inverse(role: str) -> str:
    return (BACK if role[0] == FORTH else FORTH) + role[1:]


def loop(role: str) -> str:
    """A property and its inverse relate the same things to themselves."""
    return SELF + role[1:]


def is_role(node: str) -> bool:
    return node[0] in (FORTH, BACK, DATA)


def inclusion(sub: str, sup: str) -> list[Subsumption]:
    """The edges that say that one class or property is below another."""
    if not is_role(sub):
        return [(sub, sup)]
    roles = [(sub, sup)] if sub[0] == DATA else [(sub, sup), (inverse(sub), inverse(sup))]
    loops = [] if sub[0] == DATA else [(loop(sub), loop(sup))]
    return roles + loops + [(SOME + below, SOME + above) for below, above in roles]
