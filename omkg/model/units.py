"""Durations and sizes as users write them, in options and in tables."""

import re
from collections.abc import Mapping

from omkg.model.errors import OmkgError

# A number of seconds or bytes, or text with a unit, such as "10min" or "8GB".
Amount = float | str


def _spelt(factors: Mapping[str, float]) -> dict[str, float]:
    return {word: factor for words, factor in factors.items() for word in words.split()}


SECONDS = _spelt(
    {
        "ns nanoseconds": 1e-9,
        "ms msec millis milliseconds": 1e-3,
        "s sec secs second seconds": 1,
        "m min mins minute minutes": 60,
        "h hr hrs hour hours": 3600,
        "d day days": 86_400,
    }
)
BYTES = _spelt({"b bytes": 1, "kb": 1e3, "mb": 1e6, "gb": 1e9, "tb": 1e12}) | _spelt(
    {"kib": 2**10, "mib": 2**20, "gib": 2**30, "tib": 2**40}
)
# As Java and Docker read them.
_LETTERS = {"k": 2**10, "m": 2**20, "g": 2**30, "t": 2**40}
_QUANTITY = re.compile(r"(\d{1,18}(?:\.\d+)?(?:e[-+]?\d\d?)?|\.\d+)\s*([a-z]*)")


def size_in_bytes(size: Amount, *, bare: int = 1) -> int:
    """The bytes in a size. A number with no unit counts in `bare` bytes."""
    return int(_quantity(size, {**BYTES, **_LETTERS, "": bare}, "a size such as 500MB or 8GiB"))


def seconds(duration: Amount) -> float:
    """The seconds in a duration."""
    return _quantity(duration, {**SECONDS, "": 1}, "a duration such as 90, 30min or 12h")


def _quantity(value: Amount, units: Mapping[str, float], expected: str) -> float:
    found = _QUANTITY.fullmatch(str(value).strip().lower())
    if not found or found[2] not in units:
        raise OmkgError(f"expected {expected}, not {value!r}")
    return float(found[1]) * units[found[2]]
