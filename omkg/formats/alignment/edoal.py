"""The entity on one side of a cell: an IRI, or an EDOAL expression in a canonical form."""

import re
from collections import Counter
from collections.abc import Iterable
from html import unescape
from typing import Any
from urllib.parse import urljoin

from omkg.formats.markup import escape, local
from omkg.model.alignment import Alignment, is_expression, namespace

_NAMING = ("resource", "about")
_COLLECTIONS = frozenset(("and", "or", "compose", "arguments"))
_CONSTRUCTORS = _COLLECTIONS | {"not", "inverse", "symmetric", "transitive", "reflexive", "onAttribute"}
_CATEGORIES = ("Class", "Relation", "Property", "Instance")
_NAMED = re.compile(rf'<edoal:({"|".join(_CATEGORIES)}) rdf:about="([^"]*)"')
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
    return next((name for name in _CATEGORIES if tag.startswith(name)), "Class")


def stated_category(side: Any) -> str | None:
    """What an `entity1` or `entity2` element says that its entity is."""
    return tag if len(side) and (tag := local(side[0].tag)) in _CATEGORIES else None


def categories(alignment: Alignment) -> dict[str, str]:
    """Each named entity's: as its file said, or as an expression uses it, or else that of what it is matched with."""
    pairs = [pair for source, target, _ in alignment.cells for pair in ((source, target), (target, source))]
    expressions = {entity: category(entity) for entity, _ in pairs if is_expression(entity)}
    used = {unescape(iri): name for expression in expressions for name, iri in _NAMED.findall(expression)}
    found = expressions | used | dict(alignment.categories)
    return {entity: found[other] for entity, other in pairs if other in found} | found


def namespace_of(entities: Iterable[str]) -> str:
    """The one that most of these entities, and of those in these expressions, are in. Empty if there is none."""
    iris: list[str] = []
    for entity in entities:
        iris += [unescape(iri) for _, iri in _NAMED.findall(entity)] if is_expression(entity) else [entity]
    counted = Counter(namespace(iri).removesuffix("#") for iri in iris if ":" in iri)
    return max(counted, key=counted.__getitem__, default="")
