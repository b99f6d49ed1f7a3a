"""The spellings of relations."""

from functools import lru_cache

from omkg.model.alignment import DENIED, local_name
from omkg.model.namespaces import DCTERMS, OWL, RDF, RDFS, SKOS, SSSOM, compact

# The first predicate of each relation is the one that is written.
PREDICATES = {
    "=": (SKOS + "exactMatch", OWL + "equivalentClass", OWL + "equivalentProperty", OWL + "sameAs"),
    "<": (SKOS + "broadMatch", SKOS + "broader", RDFS + "subClassOf", RDFS + "subPropertyOf"),
    ">": (SKOS + "narrowMatch", SKOS + "narrower", SSSOM + "superClassOf"),
    "%": (OWL + "disjointWith", OWL + "propertyDisjointWith", OWL + "differentFrom"),
    "InstanceOf": (RDF + "type",),
    "PartOf": (DCTERMS + "isPartOf",),
    "HasA": (DCTERMS + "hasPart",),
    "Close": (SKOS + "closeMatch",),
    "Related": (
        SKOS + "relatedMatch",
        SKOS + "related",
        RDFS + "seeAlso",
        "http://www.geneontology.org/formats/oboInOwl#hasDbXref",
    ),
}
_WORDS = {
    "=": ("==", "≡", "Equivalence", "Equivalent", "Equiv", "Equal", "Equals", "ClassMapping"),
    "<": ("&lt;", "⊑", "SubsumedBy", "Subsumed"),
    ">": ("&gt;", "⊒", "Subsumes", "Subsume"),
    "%": ("><", "⊥", "Disjoint", "DisjointFrom", "Incompat"),
    "~>": ("NonTransitiveImplication",),
    "HasInstance": (),
    "?": (),
}
_API_CLASS = "fr.inrialpes.exmo.align.impl.rel."

RELATION_OF_PREDICATE = {iri: symbol for symbol, predicates in PREDICATES.items() for iri in predicates}
_SYMBOLS = {word.casefold(): symbol for symbol, words in _WORDS.items() for word in (symbol, *words)} | {
    spelling.casefold(): symbol
    for iri, symbol in RELATION_OF_PREDICATE.items()
    for spelling in (symbol, iri, compact(iri), local_name(iri))
}


@lru_cache(maxsize=1024)
def relation(text: str | None) -> str:
    """The usual symbol. A relation that omkg does not know is kept as written, and none means `=`."""
    written = (text or "").strip() or "="
    if written.startswith(_API_CLASS):
        written = written.removeprefix(_API_CLASS).removesuffix("Relation")
    return _SYMBOLS.get(written.casefold(), written)


def is_known(symbol: str) -> bool:
    return symbol.removeprefix(DENIED).casefold() in _SYMBOLS
