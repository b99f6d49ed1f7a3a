"""What one column of an alignment's table holds."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from omkg.formats.alignment.columns import Body, is_entity
from omkg.formats.alignment.decisions import decision
from omkg.formats.alignment.relations import is_known, relation
from omkg.formats.tabular.sheets import heading, number
from omkg.model.errors import FormatError
from omkg.model.excerpts import excerpt

KINDS = re.compile(r"cls|[od]prop|inst(ance)?|unknown|class|(object|data(type)?)? ?property|individual", re.I)
_ABSENT = frozenset(("", "nan", "NaN", "NA", "N/A", "n/a", "-"))
SAMPLE = 200


@dataclass(frozen=True)
class Contents:
    body: Body
    index: int
    title: str

    @property
    def name(self) -> str:
        return self.title if heading(self.title) else str(self.index + 1)

    @cached_property
    def texts(self) -> list[str]:
        return self.body.column(self.index)

    @cached_property
    def values(self) -> list[str]:
        """Each distinct value."""
        return [text for text in dict.fromkeys(self.texts) if text not in _ABSENT]

    @cached_property
    def sample(self) -> list[str]:
        """The first values, which show what most of the column holds."""
        start = self.body.first(SAMPLE).column(self.index)
        return [text for text in start if text not in _ABSENT] or self.values[:SAMPLE]

    @cached_property
    def has_entities(self) -> bool:
        return most(is_entity(text) and not is_known(relation(text)) for text in self.sample)

    @cached_property
    def has_lists(self) -> bool:
        return most(text.startswith("[") for text in self.sample)

    @cached_property
    def has_numbers(self) -> bool:
        return most(number(text) is not None for text in self.sample)

    @cached_property
    def has_decisions(self) -> bool:
        return bool(self.values) and all(decision(text) is not None for text in self.values)

    @cached_property
    def has_relations(self) -> bool:
        return bool(self.values) and all(is_known(relation(text)) for text in self.values)

    def refusal(self, doubt: str, role: str = "ROLE") -> FormatError:
        name = excerpt(self.name, 60)
        choices = "confidence, relation, decision or ignore" if role == "ROLE" else f"{role} or ignore"
        remedy = f'name its role with `columns={{"{name}": "ROLE"}}`, such as {choices}'
        header = "" if self.title else "add a header row, or "
        return FormatError(self.body.sheet.file, f"the column {name!r} {doubt}; {header}{remedy}")


def most(findings: Iterable[bool]) -> bool:
    listed = list(findings)
    return 2 * sum(listed) >= len(listed) > 0
