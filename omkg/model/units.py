"""Durations and sizes as users write them."""

import re
from collections.abc import Mapping

from omkg.model.errors import OmkgError

_QUANTITY = re.compile(r"(\d{1,18}(?:\.\d+)?)\s*([a-z]*)")
_BYTES = {"": 1, "b": 1} | {
    prefix + ending: base**power
    for power, prefix in enumerate("kmgt", 1)
    for ending, base in (("b", 1000), ("ib", 1024), ("", 1024))
}
_SECONDS = {"": 1, "s": 1, "m": 60, "min": 60, "h": 3600, "d": 86400}


def size_in_bytes(size: str | float) -> int:
    return int(_quantity(size, _BYTES, "a size such as 500MB or 8GiB"))


def seconds(duration: str | float) -> float:
    return _quantity(duration, _SECONDS, "a duration such as 90, 30min or 12h")


def _quantity(value: str | float, units: Mapping[str, int], expected: str) -> float:
    found = _QUANTITY.fullmatch(str(value).strip().lower())
    if not found or found[2] not in units:
        raise OmkgError(f"expected {expected}, not {value!r}")
    return float(found[1]) * units[found[2]]
