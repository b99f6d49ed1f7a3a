"""Python values as RDF terms, for Turtle and SPARQL alike. Text never enters either in any other way."""

import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import UTC, date, datetime
from functools import cache, lru_cache
from json.encoder import encode_basestring
from typing import Any

from pyoxigraph import BlankNode, Literal, NamedNode

from omkg.model.errors import OmkgError
from omkg.model.namespaces import PREFIXES, XSD

_COLLECTIONS = (list, tuple, set, frozenset)


class Iri(str):
    """A string that is an IRI. Any other string is written as a literal."""

    __slots__ = ()

    def __truediv__(self, name: object) -> "Iri":
        """The IRI one step below this one."""
        return Iri(f"{self.removesuffix('/')}/{slug(str(name))}")


@dataclass(frozen=True)
class NamedGraph:
    """The unit of replacement, deletion and access. By custom it has the IRI of the thing that it describes."""

    iri: Iri
    # It is removed with any of these, and is private while any of them is.
    belongs_to: tuple[Iri, ...]
    # Turtle with omkg's prefixes, as `node` gives it. It is read once, at the commit.
    statements: Iterable[str]
    # Whether each piece of Turtle can be validated with nothing else in sight, which lets millions stream.
    standalone: bool = False


@lru_cache(maxsize=2**14)
def slug(name: str) -> str:
    """A path step that no server or browser rewrites: `~` and hex digits stand for other characters."""
    escaped = re.sub(
        r"^\.|[^A-Za-z0-9._+-]+", lambda found: "~" + found[0].encode(errors="replace").hex("~"), name
    )
    return escaped or "~"


def unslug(step: str) -> str:
    """The name that a path step stands for."""
    return re.sub(
        r"(?:~[0-9a-f]{2})+",
        lambda found: bytes.fromhex(found[0].replace("~", "")).decode(errors="replace"),
        step,
    )


@cache
def known(name: str) -> Iri:
    """The IRI of a prefixed name such as `omkg:Private`."""
    prefix, _, local = name.partition(":")
    return Iri(PREFIXES[prefix] + local)


def term(value: object) -> str:
    if isinstance(value, Iri):
        try:
            return str(NamedNode(value))
        except ValueError as error:
            raise OmkgError(f"{str(value)!r} is not an IRI: {error}") from None
    if isinstance(value, str):
        return encode_basestring(value)
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, int):
        return str(value)
    if isinstance(value, float):
        return double(value)
    if isinstance(value, date):
        kind = "dateTime" if isinstance(value, datetime) else "date"
        return f'"{value.isoformat().replace("+00:00", "Z")}"^^<{XSD}{kind}>'
    raise TypeError(f"no RDF term for {value!r}")


def double(value: float) -> str:
    if not math.isfinite(value):
        raise OmkgError(f"{value} is not a number that can be stored")
    text = repr(float(value))
    return text if "e" in text else text + "e0"


def node(iri: str, classes: str | None, facts: Mapping[str, object] | None = None) -> str:
    """Turtle for one resource. A key is a prefixed name or an Iri; a value may be None or a collection."""
    said = [f"a {classes}"] if classes else []
    for key, value in (facts or {}).items():
        objects = (
            ", ".join(map(term, value))
            if isinstance(value, _COLLECTIONS)
            else value is not None and term(value)
        )
        if objects:
            said.append(f"{term(key) if isinstance(key, Iri) else key} {objects}")
    return f"{term(Iri(iri))} {' ; '.join(said)} .\n" if said else ""


def checksum_of(iri: Iri, sha256: str) -> str:
    """Turtle that gives a resource its SPDX checksum."""
    return node(iri, None, {"spdx:checksum": iri / "checksum"}) + (
        f"{term(iri / 'checksum')} a spdx:Checksum ; spdx:algorithm spdx:checksumAlgorithm_sha256 ; "
        f"spdx:checksumValue {term(sha256)}^^xsd:hexBinary .\n"
    )


def now() -> datetime:
    return datetime.now(UTC).replace(microsecond=0)


_INTEGERS = ("integer", "int", "long", "short", "nonNegativeInteger", "positiveInteger")
_CONVERSIONS: dict[str, Any] = {XSD + name: int for name in _INTEGERS}
_CONVERSIONS |= {XSD + name: float for name in ("double", "float", "decimal")}
_CONVERSIONS[XSD + "boolean"] = lambda text: text in ("true", "1")


def value_of(found: object) -> Any:
    """A term as a Python value: numbers as numbers, IRIs as Iri, anything else as its text."""
    if isinstance(found, Literal):
        try:
            return _CONVERSIONS.get(found.datatype.value, str)(found.value)
        except ValueError:
            return found.value
    if isinstance(found, NamedNode):
        return Iri(found.value)
    return f"_:{found.value}" if isinstance(found, BlankNode) else None if found is None else str(found)
