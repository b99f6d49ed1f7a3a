"""One column of a published table: which measure it holds, and its values."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from omkg.formats.tabular.quantities import DASHES, TICKS, Quantity, is_absent, multiple_of, quantity, tidy
from omkg.formats.tabular.spellings import key, meanings, measure_id, split_unit
from omkg.model.errors import FormatError, OmkgError
from omkg.model.excerpts import excerpt, quoted
from omkg.model.measure import Direction, Measure
from omkg.model.notices import notify
from omkg.model.usage import USAGE_MEASURES

# What a column may be besides a measure: part of the system's name, part of the test's, a factor, and so on.

_ROLES = ("system", "test", "factor", "repeat", "ignore")


@dataclass(frozen=True)
class Headings:
    """How to tell a column's measure from its heading."""

    # Gives the known measure with an id, if there is one.
    lookup: Callable[[str], Measure | None]
    # By heading: "benefit" or "cost" to define a measure, the id of a known one, one of the roles, or a pattern.
    told: Mapping[str, str] = field(default_factory=dict)

    def told_as(self, heading: str) -> str | None:
        """The entry of `told` that is for this heading, with or without its unit."""
        keys = key(heading), key(split_unit(heading)[0])
        return next((name for wanted in keys for name in self.told if key(name) == wanted), None)

    def meaning(self, heading: str) -> str | None:
        """What the user has said that the column is."""
        return self.told.get(self.told_as(heading) or "")

    def measure(self, heading: str) -> Measure | None:
        if (told := self.meaning(heading)) in _ROLES or "{" in (told or ""):
            return None
        known = self._spelt(heading[:200])
        if told is None or (known and known.direction == told):
            return known
        if told in ("benefit", "cost"):
            return self.define(heading, "cost" if told == "cost" else "benefit")
        if (named := self._spelt(told)) is None:
            raise OmkgError(
                f"the column {heading!r} is said to be {told!r}: not a measure, nor benefit, cost, {', '.join(_ROLES)}"
            )
        return named

    def _spelt(self, text: str) -> Measure | None:
        name = split_unit(text)[0]
        spelt = (measure_id(text), measure_id(name), *meanings(name)[:1], key(name))
        return next(filter(None, map(self.lookup, filter(None, spelt))), None)

    def define(self, heading: str, direction: Direction) -> Measure:
        name, unit = split_unit(heading)
        if not (new_id := measure_id(name)) or not new_id[0].isalpha():
            raise OmkgError(f"the heading {quoted(heading)} must start with a Latin letter to name a measure")
        if known := self.lookup(new_id):
            raise OmkgError(f"{known.id} is already a measure whose direction is {known.direction}")
        return Measure(new_id, name, direction, minimum=None, unit="" if unit == "%" else unit)


def read_column(
    heading: str,
    cells: Sequence[str],
    measure: Measure,
    marks: set[str],
    error: Callable[[str, int], FormatError],
) -> list[Quantity | None]:
    """A value for each cell, or None where there is none. `error` places a cause at a cell."""
    (name, unit), heading = split_unit(heading), excerpt(heading, 60)
    if measure.id == "coherent" and key(name) != measure.id:
        # "Consistency" also heads shares of violations, which are costs. Only yes or no is beyond doubt.
        measure = replace(measure, integer=True)
    words = {tidy(cell) for cell in cells}
    # OAEI's tables tick the coherent systems and give the others a dash or a cross.
    ticked = bool(words & TICKS)
    values: list[Quantity | None] = []
    for index, cell in enumerate(cells):
        if ticked and (DASHES.fullmatch(cell.strip()) or tidy(cell) == "x"):
            values.append(Quantity(0))
        elif is_absent(cell):
            values.append(None)
        else:
            # A share is never in the thousands, so 1,000 is 1.
            own_marks = set(re.findall("[.,]", cell)) if measure.maximum == 1 else marks
            try:
                values.append(quantity(cell, measure.unit, unit, own_marks))
            except OmkgError as cause:
                raise error(f"{heading}: {cause}", index) from None
    if _unmarked_percentages(values, measure):
        notify(f"the column {heading!r} is read as percentages")
        values = [v._replace(value=round(v.value / 100, 14)) if v and v.bare else v for v in values]
    if USAGE_MEASURES.get(measure.id) and measure.integer:
        # Papers give these in thousands or millions, and as means.
        scale = multiple_of(unit)
        values = [v and v._replace(value=round(v.value * scale)) for v in values]
    if measure.unit == "bytes":
        values = [v and v._replace(value=round(v.value)) for v in values]
    for index, value in enumerate(values):
        if value and (fault := _fault(value.value, measure)):
            hint = f'If the column is another measure, say so with `columns={{"{heading}": "MEASURE"}}`'
            raise error(
                f"{excerpt(cells[index].strip())} cannot be {measure.id}, which is {fault}. {hint}", index
            )
    return values


def _unmarked_percentages(values: Sequence[Quantity | None], measure: Measure) -> bool:
    """Most of a column of shares is above 1. A single such value is a slip, and is refused."""
    bare = [value.value for value in values if value and value.bare and value.value]
    return measure.maximum == 1 and not measure.integer and sum(value > 1 for value in bare) > len(bare) / 2


def _fault(value: float, measure: Measure) -> str:
    if measure.minimum is not None and value < measure.minimum:
        return f"at least {measure.minimum:g}"
    if measure.maximum is not None and value > measure.maximum:
        return f"at most {measure.maximum:g}"
    return "a whole number" if measure.integer and value != round(value) else ""
