"""How well a matcher copes with one task in each language and syntax."""

from collections.abc import Mapping
from typing import TypeVar

from omkg.measures.families.compliance import REPORT
from omkg.measures.family import Family
from omkg.model.measure import Measure

Case = TypeVar("Case")

# It compares a system's runs with each other, so no single comparison gives it.
INTEROPERABILITY = Family(
    "interoperability",
    (
        Measure(
            "interoperability",
            "Standards compliance",
            "benefit",
            "mean",
            "Recall as a share of the system's best on any case of an interoperability series.",
            f"{REPORT}, 3.1.1",
            maximum=1,
        ),
    ),
)


def compliance(recalls: Mapping[Case, float]) -> dict[Case, float]:
    """The report's sign that a matcher cannot read a language is a fall in its recall."""
    best = max(recalls.values(), default=0.0)
    return {case: recall / best if best else 0.0 for case, recall in recalls.items()}
