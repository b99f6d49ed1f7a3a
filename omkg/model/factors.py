"""Factors: what an experiment varies between systems, such as the model or the prompt."""

import re
from collections.abc import Mapping

from omkg.model.errors import OmkgError
from omkg.model.names import check_name
from omkg.model.rows import RESERVED_COLUMNS

Level = str | int | float
# A factor's name is also a column's, and a variable in SPARQL.
FACTOR_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_]{0,39}")
_BARE = re.compile(r"[-+.\d]+|true|false|yes|no|on|off|none", re.IGNORECASE)


def level_of(text: str) -> Level:
    """A number, where that is written as the text is, so that 5 sorts before 10. A version such as 1.10 is text."""
    if re.fullmatch(r"0|-?[1-9]\d{0,14}", text):
        return int(text)
    return float(text) if re.fullmatch(r"-?\d{1,5}\.\d{1,5}", text) and str(float(text)) == text else text


def text_of_level(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value).strip()


def system_name(tool: str, factors: Mapping[str, str]) -> str:
    """The tool and each level. A level that says nothing by itself, such as a number, has its factor's name."""
    levels = (f"{name}={level}" if _BARE.fullmatch(level) else level for name, level in factors.items())
    return "+".join(filter(None, (tool, *levels)))


def check_factors(factors: Mapping[str, str]) -> None:
    for name, level in factors.items():
        if not FACTOR_NAME.fullmatch(name):
            raise OmkgError(f"a factor's name is up to 40 letters, digits and `_`, not {name[:60]!r}")
        if name.lower() in RESERVED_COLUMNS:
            raise OmkgError(f"omkg uses the name {name} itself; call the factor something else")
        check_name(f"{name} level", level)
