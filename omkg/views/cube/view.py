"""A view: what a user asks of the cube System × Test × Measure."""

from dataclasses import dataclass
from typing import Literal, get_args

from omkg.measures.aggregation import HEADLINE
from omkg.model.errors import unknown
from omkg.model.names import Names, names
from omkg.views.cube.conditions import Condition, Conditions, parse_conditions

Aggregate = Literal["headline", "micro", "mean", "macro", "harmonic", "sum", "min", "max", "variance", "sd"]
AGGREGATES = tuple(name for name in get_args(Aggregate) if name != "macro")
# Of these, less is better whatever the measure.
SPREADS = ("variance", "sd")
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


@dataclass(frozen=True)
class View:
    campaigns: tuple[str, ...]
    by: tuple[str, ...] = ("system",)
    # Empty for the campaigns' own measures.
    measures: tuple[str, ...] = ()
    where: tuple[Condition, ...] = ()
    aggregate: str = HEADLINE
    derive: tuple[str, ...] = ()
    # Columns, each with a leading `-` to descend.
    order: tuple[str, ...] = ()
    # Whether results of several campaigns may share a row.
    pool: bool = False
    # Whether a mean over repeated runs comes with its standard deviation.
    spreads: bool = False

    @classmethod
    def of(
        cls,
        campaigns: Names,
        by: Names = "system",
        measures: Names = (),
        where: Conditions = (),
        aggregate: str = HEADLINE,
        derive: Names = (),
        order: Names = (),
        pool: bool = False,
    ) -> "View":
        """From what users type: lists may be text with commas."""
        return cls(
            (campaigns,) if isinstance(campaigns, str) else tuple(dict.fromkeys(campaigns)),
            names(by),
            names(measures),
            parse_conditions(where),
            _choice("aggregate", aggregate, AGGREGATES),
            tuple(_choice("derived value", name, DERIVED) for name in names(derive)),
            names(order),
            pool,
        )


def _choice(what: str, name: str, allowed: tuple[str, ...]) -> str:
    meant = _SYNONYMS.get(name.lower(), name.lower())
    if meant not in allowed:
        raise unknown(what, name, allowed)
    return meant
