"""The functions that a Python matcher is handed: one to report its usage, and one to ask the oracle."""

import json
from collections.abc import Iterable, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from omkg.matchers.usage import add_report
from omkg.model.errors import OmkgError


def report_usage(path: Path, *reports: object, **amounts: object) -> None:
    """It never raises for a bad amount, since that would lose the alignment. omkg reads the reports later."""
    for report in (*reports, *([amounts] if amounts else ())):
        try:
            text = json.dumps(report, default=_number)
        except (TypeError, ValueError):
            text = ascii(report)
        add_report(path, text.encode())


def _number(value: Any) -> object:
    """NumPy's numbers, and decimals."""
    return float(value) if hasattr(value, "__float__") else repr(value)


def ask_oracle(
    address: str, source: str | Iterable[Sequence[str]], target: str | None = None, relation: str = "="
) -> bool | list[bool]:
    """Whether a cell is right; or, for a list of cells, whether each is."""
    from http.client import HTTPConnection

    asked = (
        {"source": source, "target": target, "relation": relation}
        if isinstance(source, str) or target is not None
        else [cell if isinstance(cell, str | dict) else _without_confidence(cell) for cell in source]
    )
    parts = urlsplit(address)
    with closing(HTTPConnection(parts.netloc)) as connection:
        connection.request("POST", parts.path, json.dumps(asked, default=str).encode())
        answer = json.load(connection.getresponse())
    if isinstance(answer, dict):
        raise OmkgError(f"the oracle cannot answer: {answer['error']}")
    return answer


def _without_confidence(cell: Sequence[object]) -> list[object]:
    """So that a matcher can ask about cells in the form in which it returns them."""
    return [*cell[:2], *(part for part in cell[2:] if isinstance(part, str))]
