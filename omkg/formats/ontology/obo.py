"""What the parser of OBO files leaves out, and what it makes up."""

import re
from typing import Any

from pyhornedowl.model import (
    IRI,
    AnnotationAssertion,
    DeclareAnnotationProperty,
    ObjectProperty,
    SubObjectPropertyOf,
)

from omkg.model.alignment import OBO

_ID = "http://www.geneontology.org/formats/oboInOwl#id"
_TYPEDEF = re.compile(r"^\[Typedef\]\s*id:\s*(\S+)((?:.*\n(?!\[))*.*)", re.MULTILINE)
_CHAIN = re.compile(r"^(?:holds_over_chain|equivalent_to_chain):\s*(\S+)[ \t]+(\S+)", re.MULTILINE)
_TRANSITIVE_OVER = re.compile(r"^transitive_over:\s*(\S+)", re.MULTILINE)


def complete(ontology: Any, text: str) -> None:
    """Add the property chains. Undeclare the properties that only stand for OBO's tags: nobody matches those."""
    iris, declarations = {}, []
    for axiom in ontology.get_axioms():
        part = axiom.component
        if isinstance(part, AnnotationAssertion) and str(part.ann.ap.first) == _ID:
            iris[getattr(part.ann.av, "literal", "")] = str(part.subject)
        elif isinstance(part, DeclareAnnotationProperty):
            declarations.append(part)
    stated = set(iris.values())
    for declaration in declarations:
        if str(declaration.first.first) not in stated:
            ontology.remove_axiom(declaration)

    def role(name: str) -> Any:
        return ObjectProperty(IRI.parse(iris.get(name) or OBO + name.replace(":", "_", 1)))

    for name, clauses in _TYPEDEF.findall(text):
        for chain in [
            *_CHAIN.findall(clauses),
            *((name, over) for over in _TRANSITIVE_OVER.findall(clauses)),
        ]:
            ontology.add_axiom(SubObjectPropertyOf(list(map(role, chain)), role(name)))
