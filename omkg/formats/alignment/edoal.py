"""The entity on one side of a cell: an IRI, or an EDOAL expression in a canonical form."""

from typing import Any
from urllib.parse import urljoin

from omkg.formats.markup import escape, local

_NAMING = ("resource", "about")
_COLLECTIONS = frozenset(("and", "or", "compose", "arguments"))
_CONSTRUCTORS = _COLLECTIONS | {"not", "inverse", "symmetric", "transitive", "reflexive", "onAttribute"}
_ORDERED = frozenset(("compose", "arguments"))


def read_entity(side: Any) -> str:
    """What an `entity1` or `entity2` element stands for; empty if nothing."""
    if len(side) == 0:
        return named(side) or (side.text or "").strip()
    expression = side[0]
    # A named entity may be described in place, with a label for instance.
    constructed = any(local(child.tag) in _CONSTRUCTORS for child in expression)
    return (not constructed and named(expression)) or _canonical(expression)


def named(element: Any) -> str:
    for attribute, value in element.items():
        if local(attribute) in _NAMING:
            return _resolve(element, value.strip())
    return ""


def _resolve(element: Any, iri: str) -> str:
    base = None if ":" in iri or iri in ("", "null") else element.base
    try:
        return urljoin(base, iri) if base and "://" in base else iri
    except ValueError:
        return iri


def _canonical(element: Any) -> str:
    """Expressions that differ only in layout, prefixes or the order of operands get the same text."""
    tag = local(element.tag)
    attributes = sorted(
        f' rdf:{name}="{escape(named(element))}"' if name in _NAMING else f' edoal:{name}="{escape(value)}"'
        for name, value in {local(key): value for key, value in element.items()}.items()
        if name != "parseType"
    )
    if tag in _COLLECTIONS:
        attributes.append(' rdf:parseType="Collection"')
    parts = [_canonical(child) for child in element]
    content = "".join(parts if tag in _ORDERED else sorted(parts)) or escape((element.text or "").strip())
    return f"<edoal:{tag}{''.join(attributes)}>{content}</edoal:{tag}>"


def category(expression: str) -> str:
    """Class, Relation, Property or Instance: what the expression's outermost element builds."""
    tag = expression.removeprefix("<edoal:")
    return next((name for name in ("Relation", "Property", "Instance") if tag.startswith(name)), "Class")
