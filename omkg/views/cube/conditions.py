"""Conditions on a view, as users write them."""

import csv
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from omkg.model.errors import OmkgError

# Texts such as "system=AML,LogMap" or "year>=2018 and f1>0.5", or the wanted values by dimension.
Conditions = str | Iterable[str] | Mapping[str, object]

_START = r"([\w.:+@-]+)\s*(!=|<>|<=|>=|==?|<|>)"
# Quoted text is matched too, so that a word inside it joins nothing.
_JOINT = re.compile(rf'"[^"]*"|(\s+(?:and|or)\s+|\s*(?:&&?|\|\|?|;|,)\s*)(?={_START})', re.IGNORECASE)
_OPERATORS = {"==": "=", "<>": "!="}


@dataclass(frozen=True)
class Condition:
    """A test of one dimension, which selects observations, or of one measure, which selects rows."""

    name: str
    operator: str
    values: tuple[str, ...]

    @classmethod
    def of(cls, name: str, *values: object) -> "Condition":
        """That it has one of the values."""
        return cls(name, "=", tuple(dict.fromkeys(map(str, values))))

    def __str__(self) -> str:
        quoted = (
            '"' + value.replace('"', '""') + '"' if re.search('[,"=<>]', value) else value
            for value in self.values
        )
        return self.name + self.operator + ",".join(quoted)


def parse_conditions(where: Conditions) -> tuple[Condition, ...]:
    """The conditions, all of which must hold."""
    if isinstance(where, Mapping):
        return tuple(
            Condition.of(name, *value) if isinstance(value, list | tuple | set) else Condition.of(name, value)
            for name, value in where.items()
        )
    return tuple(
        _parse(part) for text in ([where] if isinstance(where, str) else where) for part in _parts(text)
    )


def _parts(text: str) -> Iterator[str]:
    start = 0
    for joint in _JOINT.finditer(text):
        if joint[1] is None:
            continue
        if joint[1].strip().lower() in ("or", "|", "||"):
            raise OmkgError(
                f"conditions cannot be joined by or; list the values, as in system=A,B, not {text!r}"
            )
        yield text[start : joint.start()]
        start = joint.end()
    yield text[start:]


def _parse(text: str) -> Condition:
    found = re.fullmatch(rf"\s*{_START}(.+)", text)
    if not found:
        raise OmkgError(f"a condition looks like system=AML,LogMap or year>=2018, not {text!r}")
    values = next(csv.reader([found[3].strip()], skipinitialspace=True), [""])
    return Condition(found[1], _OPERATORS.get(found[2], found[2]), tuple(dict.fromkeys(values)))
