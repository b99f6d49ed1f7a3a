"""Factors: what an experiment varies between systems, such as the model or the prompt."""

import re
from collections.abc import Mapping

from omkg.model.errors import OmkgError
from omkg.model.names import check_name
from omkg.model.rows import RESERVED_COLUMNS

Level = str | int | float
# A factor's name is also a column's, and a variable in SPARQL.
FACTOR_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_]{0,39}")
# Headings, without case or punctuation, of columns that need not be named as factors or repeats.
USUAL_FACTORS = ("model", "llm", "prompt", "k", "topk", "temperature", "shots", "retriever", "encoder")
REPEAT_HEADINGS = ("repeat", "run", "seed", "trial")
_BARE = re.compile(r"[-+.\d]+|true|false|yes|no|on|off|none", re.IGNORECASE)


def level_of(text: str) -> Level:
    """A number, where that is written as the text is, so that 5 sorts before 10. A version such as 1.10 is text."""
    if re.fullmatch(r"0|-?[1-9]\d{0,14}", text):
        return int(text)
    return float(text) if re.fullmatch(r"-?\d{1,5}\.\d{1,5}", text) and str(float(text)) == text else text


def text_of_level(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value).strip()


def level_text(factor: str, level: str) -> str:
    """A level that says nothing by itself, such as a number, has its factor's name."""
    return f"{factor}={level}" if _BARE.fullmatch(level) else level


def system_name(tool: str, factors: Mapping[str, str]) -> str:
    return "+".join(filter(None, (tool, *map(level_text, factors, factors.values()))))


def check_factors(factors: Mapping[str, str]) -> None:
    for name, level in factors.items():
        if not FACTOR_NAME.fullmatch(name):
            raise OmkgError(f"a factor's name is up to 40 letters, digits and `_`, not {name[:60]!r}")
        if name.lower() in (*RESERVED_COLUMNS, "case", "testcase", "test_case", "matcher", "repeat"):
            raise OmkgError(
                f"omkg uses the name {name} itself. Call a factor something else, or write system, test or repeat"
            )
        check_name(f"{name} level", level)
