"""What the caller says of a campaign's results."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from omkg.model.factors import text_of_level
from omkg.model.names import Names, names
from omkg.model.roles import NamedRoles

# Levels by factor; or the names of columns, and texts such as model=small.
FactorChoice = Mapping[str, object] | Names


@dataclass(frozen=True)
class Naming:
    pattern: str | None = None
    system: str | None = None
    columns: NamedRoles = field(default_factory=dict)
    # The level that all the results have. None for a factor that is a column of theirs.
    factors: Mapping[str, str | None] = field(default_factory=dict)
    # Measures such as `tokens` that are the sum of a column.
    usage: tuple[str, ...] = ()
    # The tool of configurations in memory whose system is not named.
    tool: str = ""

    @property
    def needs_columns(self) -> bool:
        return bool(self.usage) or None in self.factors.values()


def stated_factors(given: FactorChoice) -> dict[str, str | None]:
    if isinstance(given, Mapping):
        return {str(name): None if level is None else text_of_level(level) for name, level in given.items()}
    parts = (text.partition("=") for text in names(given))
    return {name.strip(): level.strip() if is_given else None for name, is_given, level in parts}
