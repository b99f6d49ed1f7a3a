"""An organiser's text as paragraphs, lists and links. Nothing in it is ever markup."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

_ITEM = re.compile(r"\s*[-*] +")
# Brackets belong to an address only in pairs, and punctuation at its end belongs to the sentence.
_ADDRESS = r"https?://(?:[^\s<>\"()]|\([^\s<>\"()]*\))+"
_LINK = re.compile(
    rf"\[(?P<text>[^\[\]]+)\]\((?P<url>{_ADDRESS}|mailto:[^\s<>\"()]+)\)|{_ADDRESS}(?<![.,;:!?'\]])"
)


class Phrase(NamedTuple):
    text: str
    url: str | None = None


class Passage(NamedTuple):
    """A paragraph, which has one item, or a list."""

    items: list[list[Phrase]]
    is_list: bool


def passages(text: str) -> Iterator[Passage]:
    """An empty line ends a paragraph, and a line that starts with `- ` begins an item."""
    for filled, lines in groupby(text.splitlines(), lambda line: bool(line.strip())):
        lead, *items = _items(lines) if filled else [""]
        if lead:
            yield Passage([list(_phrases(lead))], False)
        if items:
            yield Passage([list(_phrases(item)) for item in items], True)


def _items(lines: Iterator[str]) -> list[str]:
    """What stands before the first item, and then each item."""
    items: list[list[str]] = [[]]
    for line in lines:
        if mark := _ITEM.match(line):
            items.append([])
        items[-1].append(line[mark.end() if mark else 0 :].strip())
    return [" ".join(item) for item in items]


def _phrases(text: str) -> Iterator[Phrase]:
    position = 0
    for link in _LINK.finditer(text):
        yield Phrase(text[position : link.start()])
        yield Phrase(link["text"] or link[0], link["url"] or link[0])
        position = link.end()
    yield Phrase(text[position:])
