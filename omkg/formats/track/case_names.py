"""Finding a test case's name in a path."""

import re
from collections import Counter
from collections.abc import Iterator

from omkg.model.track import Track

Words = tuple[str, ...]
_WORD = re.compile(r"[^-_ ]+")


class CaseNames:
    """Letter case and separators do not matter. A looser spelling counts if only one case can be meant."""

    def __init__(self, track: Track, *, loose: bool = False) -> None:
        self.exact = {case.name for case in track.cases}
        self.cases = {words(case.name): case.name for case in track.cases}
        if loose:
            others = [
                (other, name) for own, name in self.cases.items() for other in set(_other_spellings(own))
            ]
            uses = Counter(other for other, _ in others)
            self.cases = {other: name for other, name in others if uses[other] == 1} | self.cases
        self.lengths = sorted({len(spelling) for spelling in self.cases if spelling}, reverse=True)
        self.padding = re.compile(rf"[-_ ]+({re.escape(track.name)}|largebio)$", re.IGNORECASE)

    def regex(self) -> str:
        """Any spelling of any case, the longest first."""
        spellings = sorted(self.cases, key=len, reverse=True)
        return f"(?i:{'|'.join('[-_ ]+'.join(map(re.escape, each)) for each in spellings if each)})"

    def place(self, steps: tuple[str, ...]) -> tuple[str, str] | None:
        """The system and the case, from the folders that lead to a file and then its stem."""
        *folders, stem = steps
        if folders and (case := self.whole(folders[-1])):
            system, named = self.within(stem) or (stem, case)
            return system or stem, named
        if case := self.whole(stem):
            return (folders[-1], case) if folders else None
        if found := self.within(stem):
            return found[0] or steps[max(0, len(steps) - 2)], found[1]
        if len(folders) > 1 and (case := self.whole(folders[-2])):
            return folders[-1], case
        return None

    def whole(self, name: str) -> str | None:
        return name if name in self.exact else self.cases.get(words(name))

    def within(self, stem: str) -> tuple[str, str] | None:
        """The rest of the stem, and the case that it names."""
        spans = list(_WORD.finditer(stem))
        found = tuple(span[0].casefold() for span in spans)
        for length in self.lengths:
            for start in range(len(found) - length, -1, -1):
                if case := self.cases.get(found[start : start + length]):
                    before = self.padding.sub("", stem[: spans[start].start()].rstrip("-_ "))
                    after = re.sub(r"^[-_ ]+((19|20)\d\d$)?", "", stem[spans[start + length - 1].end() :])
                    return "-".join(filter(None, (before, after))), case
        return None


def words(name: str) -> Words:
    return tuple(_WORD.findall(name.casefold()))


def _other_spellings(name: Words) -> Iterator[Words]:
    """Without a numbered label such as `arch1` at one end, and with the two ontologies the other way round."""
    bare = name
    if len(name) > 2 and re.search(r"\d$", name[0]):
        bare = name[1:]
    elif len(name) > 2 and re.fullmatch(r"v?\d+", name[-1]):
        bare = name[:-1]
    yield bare
    if len(bare) == 2:
        yield bare[::-1]
