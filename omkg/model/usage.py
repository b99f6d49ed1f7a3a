"""What a matcher says that it used."""

from collections.abc import Mapping
from dataclasses import dataclass, field

# Each measure, and whether it is a count.
USAGE_MEASURES = {"tokens": True, "cost": False, "calls": True}


@dataclass(frozen=True)
class Usage:
    """One run's totals by measure. A measure that it never reported is absent."""

    amounts: Mapping[str, float] = field(default_factory=dict)
    # The measures of which it used more than it reported, or may have.
    partial: tuple[str, ...] = ()
    # What was wrong with the first report that could not be read.
    fault: str = ""
