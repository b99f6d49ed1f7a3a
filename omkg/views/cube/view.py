"""A view: what a user asks of the cube System × Test × Measure."""

import csv
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from omkg.model.errors import OmkgError, unknown
from omkg.model.names import Names, names

AGGREGATES = ("micro", "mean", "harmonic", "sum", "min", "max", "variance", "sd")
DERIVED = ("rank", "normalised", "distance")
_SYNONYMS = {
    "macro": "mean",
    "average": "mean",
    "h-mean": "micro",
    "std": "sd",
    "stddev": "sd",
    "var": "variance",
    "normalise": "normalised",
    "normalize": "normalised",
}

Conditions = str | Iterable[str] | Mapping[str, object]


@dataclass(frozen=True)
class Condition:
    """On a dimension it selects observations; on a measure, rows."""

    name: str
    operator: str
    values: tuple[str, ...]

    @classmethod
    def parse(cls, text: str) -> "Condition":
        found = re.fullmatch(r"\s*([\w.:+-]+)\s*(!=|<=|>=|==?|<|>)(.+)", text)
        if not found:
            raise OmkgError(f"a condition looks like system=AML,LogMap or year>=2018, not {text!r}")
        values = next(csv.reader([found[3].strip()], skipinitialspace=True), [""])
        return cls(found[1], "=" if found[2] == "==" else found[2], tuple(values))


@dataclass(frozen=True)
class View:
    campaigns: tuple[str, ...]
    by: tuple[str, ...] = ("system",)
    # Empty for the campaigns' own measures.
    measures: tuple[str, ...] = ()
    where: tuple[Condition, ...] = ()
    aggregate: str = "micro"
    derive: tuple[str, ...] = ()
    # Columns, each with a leading `-` to descend.
    order: tuple[str, ...] = ()
    # Whether results of several campaigns may share a row.
    pool: bool = False

    @classmethod
    def of(
        cls,
        campaigns: Names,
        by: Names = "system",
        measures: Names = (),
        where: Conditions = (),
        aggregate: str = "micro",
        derive: Names = (),
        order: Names = (),
        pool: bool = False,
    ) -> "View":
        """From what users type: lists may be text with commas."""
        return cls(
            (campaigns,) if isinstance(campaigns, str) else tuple(dict.fromkeys(campaigns)),
            names(by),
            names(measures),
            _conditions(where),
            _choice("aggregate", aggregate, AGGREGATES),
            tuple(_choice("derived value", name, DERIVED) for name in names(derive)),
            names(order),
            pool,
        )


def _conditions(where: Conditions) -> tuple[Condition, ...]:
    if isinstance(where, Mapping):
        listed = {
            name: value if isinstance(value, list | tuple | set) else [value] for name, value in where.items()
        }
        return tuple(Condition(name, "=", tuple(map(str, values))) for name, values in listed.items())
    return tuple(map(Condition.parse, [where] if isinstance(where, str) else where))


def _choice(what: str, name: str, allowed: tuple[str, ...]) -> str:
    meant = _SYNONYMS.get(name.lower(), name.lower())
    if meant not in allowed:
        raise unknown(what, name, allowed)
    return meant
