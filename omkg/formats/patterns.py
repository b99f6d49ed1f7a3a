"""Patterns such as `{system}/{test}.rdf`, which say where files are and what their paths mean."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from omkg.model.errors import OmkgError
from omkg.model.excerpts import quoted

_PART = re.compile(r"(\{[^{}/]*\}|(?<![^/])\*\*/|\*+)")
_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_]*")
# Each further open part multiplies the ways in which a name could be divided.
_MOST_IN_ONE_NAME = 8


@dataclass(frozen=True)
class Pattern:
    text: str

    def __post_init__(self) -> None:
        if fault := self._fault():
            raise OmkgError(f"the pattern {quoted(self.text)} {fault}")

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(part[1:-1] for part in self._parts[1::2] if part[0] == "{"))

    def regex(self, choices: Mapping[str, str] = {}) -> re.Pattern[str]:
        """`choices` has, for some names, a regular expression of their values. Others take as little as they can."""
        pieces, seen = [], set()
        for at, part in enumerate(self._parts):
            name = part[1:-1]
            if at % 2 == 0:
                pieces.append(re.escape(part))
            elif part[0] == "*":
                pieces.append("(?:[^/]+/)*" if part == "**/" else "[^/]*?")
            else:
                pieces.append(
                    f"(?P={name})" if name in seen else f"(?P<{name}>{choices.get(name, '[^/]+?')})"
                )
                seen.add(name)
        return re.compile("".join(pieces))

    @cached_property
    def _parts(self) -> list[str]:
        """Fixed text and open parts in turn."""
        return _PART.split(self.text.removeprefix("./"))

    def _fault(self) -> str:
        fixed, open_ = self._parts[::2], self._parts[1::2]
        if self.text.startswith("/") or ".." in self.text.split("/") or not self.text:
            return "must be a path within the folder"
        if any("{" in text or "}" in text for text in fixed):
            return "has a brace with no partner"
        if strange := [name for name in self.names if not _NAME.fullmatch(name)]:
            return f"has {{{strange[0]}}}, but a name is letters, digits and `_`"
        if any(not text and before != "**/" for before, text in zip(open_, fixed[1:-1], strict=False)):
            return "has two open parts with no text between them"
        if any(len(_PART.findall(step)) > _MOST_IN_ONE_NAME for step in self.text.split("/")):
            return f"has more than {_MOST_IN_ONE_NAME} open parts in one name"
        return ""
