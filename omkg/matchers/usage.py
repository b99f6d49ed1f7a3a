"""Reports of what a matcher used: JSON objects, one after another, whose amounts add up."""

import json
import math
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from omkg.model.limits import USAGE_AMOUNT, USAGE_BYTES
from omkg.model.usage import USAGE_MEASURES, Usage

# The header of a web matcher's reply, and the start of a report in a container's log.
HEADER = "Matcher-Usage"
_IN_LOG = re.compile(rb"\s*%s:(.*)" % HEADER.encode(), re.IGNORECASE)
_WORD = re.compile(r"\S")


def add_report(path: Path, report: bytes) -> None:
    """In one write to the end of the file, so that threads and processes can report side by side."""
    with path.open("ab", buffering=0) as file:
        file.write(report + b"\n")


def add_logged_reports(path: Path, log: Path) -> None:
    with log.open("rb") as lines:
        for found in filter(None, map(_IN_LOG.match, lines)):
            add_report(path, found[1])


def read_usage(path: Path) -> Usage:
    """A report that cannot be read is left out, which makes the others' totals lower bounds."""
    if not path.is_file():
        return Usage()
    with path.open("rb") as file:
        text = file.read(USAGE_BYTES).decode("utf-8-sig", errors="replace")
        fault = f"the reports are longer than {USAGE_BYTES:,} bytes" if file.read(1) else ""
    amounts: dict[str, list[float | None]] = defaultdict(list)
    for number, report in enumerate(_reports(text), 1):
        if isinstance(report, dict) and not _fault(report):
            for name, amount in report.items():
                amounts[name].append(amount)
        else:
            fault = fault or f"report {number}: {_fault(report)}"
    known = {name: [each for each in listed if each is not None] for name, listed in amounts.items()}
    totals = {name: _total(name, listed) for name, listed in known.items() if listed}
    return Usage(totals, tuple(name for name in totals if fault or None in amounts[name]), fault)


def _reports(text: str) -> Iterator[object]:
    """Each JSON value. From where there is none, the rest of the line as text."""
    decoder, end = json.JSONDecoder(), 0
    while word := _WORD.search(text, end):
        start = word.start()
        try:
            # A slice, since a JSON error counts all the lines before it.
            report, length = decoder.raw_decode(text[start : start + 1000])
        except (ValueError, RecursionError):
            end = text.find("\n", start) + 1 or len(text)
            report = text[start:end].strip()
        else:
            end = start + length
        yield report


def _fault(report: object) -> str:
    if not isinstance(report, dict):
        return f'expected a JSON object such as {{"tokens": 120, "cost": 0.01}}, not {report!r:.60}'
    for name, amount in report.items():
        if name not in USAGE_MEASURES:
            return f"expected {', '.join(USAGE_MEASURES)}, not {name!r:.60}"
        if amount is not None and not _is_amount(amount, USAGE_MEASURES[name]):
            kind = "a whole number" if USAGE_MEASURES[name] else "a number"
            return f"{name} must be {kind} from 0 to {USAGE_AMOUNT:.0e}, not {amount!r:.60}"
    return ""


def _is_amount(amount: float, whole: bool) -> bool:
    return type(amount) in (int, float) and 0 <= amount <= USAGE_AMOUNT and not (whole and amount % 1)


def _total(name: str, amounts: list[float]) -> float:
    return sum(map(int, amounts)) if USAGE_MEASURES[name] else math.fsum(amounts)
