"""The cells of a published table: numbers with units, marks, ratings and signs of absence."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from omkg.model.errors import OmkgError
from omkg.model.measure import Bound
from omkg.model.published import RATINGS
from omkg.model.units import BYTES, SECONDS

UNITS = (*SECONDS, *BYTES)
_FACTORS = {"s": SECONDS, "bytes": BYTES}
_PLAIN = {"k": 1e3, "m": 1e6}
_CLOCKS = {"hh:mm": 60, "h:mm": 60, "mm:ss": 1, "m:ss": 1, "min:sec": 1}

DASHES = re.compile(r"[-‐‑‒–—−]+")
_ABSENT = re.compile(
    r"[?*/]?|#?n[./]?\s?a\.?|nan|null|none|t/?o|time[ -]?out|oom|out of memory|fail(ed)?|error|dnf"
    r"|not (provided|available|reported|applicable)"
)
TICKS = frozenset("✓✔√+")
_YES, _NO = {"yes", "y", "true", *TICKS}, {"no", "n", "false", "✗", "✘", "×"}
_RATINGS = RATINGS | {"very bad": 1, "bad": 2, "unsatisfactory": 2, "fair": 3}
_BOUNDS: dict[str, Bound] = {"<": "upper", "≤": "upper", ">": "lower", "≥": "lower"}

_DIGITS = r"(?:\d{1,3}(?:[ ']\d{3})+(?!\d)(?:[.,]\d+)?|[.,]?\d[\d.,]*)(?:e[-+]?\d{1,2})?"
_TERM = re.compile(rf"({_DIGITS}) ?([a-z]*|%)\.?(?:,? |$|(?<=[a-z])(?=\d))", re.ASCII)
_GROUPED = re.compile(r"[1-9]\d{0,2}([.,])\d{3}")


class Quantity(NamedTuple):
    value: float
    bound: Bound | None = None
    # Whether it is a number with no unit or percent sign, in the cell or above it.
    bare: bool = False


def tidy(text: str) -> str:
    return " ".join(text.split()).casefold()


def is_absent(text: str) -> bool:
    return bool(DASHES.fullmatch(tidy(text)) or _ABSENT.fullmatch(tidy(text)))


def truth(text: str) -> bool | None:
    """True for a yes or a tick, False for a no or a cross."""
    return True if tidy(text) in _YES else False if tidy(text) in _NO else None


def is_figure(text: str) -> bool:
    """Whether it starts like a value of some measure, and not like a name."""
    is_number = re.fullmatch(r"[-+<>≤≥≈~$€£ ]*[.,]?\d[\d.,:' ]*([a-z%]*|±.*|e-?\d+)[*†‡]*", tidy(text))
    return bool(is_number) or truth(text) is not None or is_rating(text)


def is_rating(text: str) -> bool:
    return tidy(text) in _RATINGS


def decimal_marks(cells: Iterable[str]) -> set[str]:
    """The marks that the table uses for decimals, judged by the cells that leave no doubt."""
    numbers = (found for cell in cells for found in re.findall(r"[\d.,]*\d", cell[:100]))
    return {
        marks[-1]
        for number in numbers
        if (marks := re.sub(r"\d", "", number))
        and marks.count(marks[-1]) == 1
        and not _GROUPED.fullmatch(number)
    }


def quantity(text: str, base: str, unit: str, marks: set[str]) -> Quantity:
    """A cell's value in the measure's `base` unit. `unit` is the one that the column's heading gives."""
    cell = tidy(text).replace("−", "-").replace("–", "-").replace("’", "'")
    if (said := truth(cell)) is not None:
        return Quantity(float(said))
    if cell in _RATINGS:
        return Quantity(_RATINGS[cell])
    bound = _BOUNDS.get(cell[:1])
    cell = re.sub(r"^[<>≤≥=≈~ ]+|[*†‡ ]+$|[$€£] ?| ?(±|\+/-).*", "", cell[:100]).strip()
    if base == "s" and ":" in cell:
        return Quantity(_clock(cell, unit.lower()), bound)
    sign, cell = -1 if cell.startswith("-") else 1, re.sub(r"^[-+] ?", "", cell)
    terms = _TERM.findall(cell)
    if (
        not terms
        or _TERM.sub("", cell)
        or (len(terms) > 1 and not (base == "s" and all(u for _, u in terms)))
    ):
        raise OmkgError(f"{text.strip()[:100]!r} is not a number")
    value = sum(_number(digits, marks) * _factor(own, unit.lower(), base) for digits, own in terms)
    # Rounding undoes the binary error of scaling: 58.1% is 0.581.
    return Quantity(float(f"{sign * value:.15g}"), bound, not (terms[0][1] or unit == "%"))


def multiple_of(unit: str) -> float:
    """What a heading's unit such as `k` or `millions` multiplies a count by."""
    spelt = {"thousand": "k", "million": "m"}.get(unit.lower().removesuffix("s"), unit.lower())
    return _PLAIN.get(spelt, 1)


def _factor(own: str, heading: str, base: str) -> float:
    if factors := _FACTORS.get(base):
        if (unit := own or heading or base) not in factors:
            raise OmkgError(f"{unit!r} is no unit of {'time' if base == 's' else 'memory'}")
        return factors[unit]
    if "%" in (own, heading):
        return 0.01
    if own and own != heading and own not in _PLAIN:
        raise OmkgError(f"the unit {own!r} is unknown here; put it in the heading, as in 'Energy ({own})'")
    return 1 if own == heading else _PLAIN.get(own, 1)


def _number(digits: str, marks: set[str]) -> float:
    plain = re.sub(r"[ ']", "", digits)
    used = re.sub(r"[^.,]", "", plain)
    decimal = used[-1] if used and used.count(used[-1]) == 1 else ""
    if _GROUPED.fullmatch(plain):
        if decimal == "," and len(marks) != 1:
            whole, point = plain.replace(",", ""), plain.replace(",", ".")
            raise OmkgError(f"{plain} may mean {whole} or {point}; write one of those")
        decimal = next(iter(marks)) if len(marks) == 1 else "."
    whole, _, fraction = plain.partition(decimal) if decimal else (plain, "", "")
    if not re.fullmatch(r"\d*(e.*)?|\d{1,3}([.,]\d{3})+", whole) or re.search(r"[.,]", fraction):
        raise OmkgError(f"{digits!r} is not a number")
    return float(re.sub(r"[.,]", "", whole) + (f".{fraction}" if fraction else ""))


def _clock(cell: str, unit: str) -> float:
    found = re.fullmatch(r"(?:(\d+) days?, )?(?:(\d+):)?(\d+):([0-5]\d(?:[.,]\d+)?)", cell)
    if not found:
        raise OmkgError(f"{cell!r} is not a time")
    days, hours, minutes, seconds = (float(part.replace(",", ".")) for part in found.groups("0"))
    if found[2] is None and unit not in _CLOCKS:
        raise OmkgError(f"{cell} may be minutes or hours; add (mm:ss) or (hh:mm) to the heading")
    return (((days * 24 + hours) * 60 + minutes) * 60 + seconds) * (1 if found[2] else _CLOCKS[unit])
