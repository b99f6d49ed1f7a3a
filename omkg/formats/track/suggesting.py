"""A pattern for result files whose layout omkg does not know."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from omkg.formats.alignment.catalogue import EXTENSIONS
from omkg.formats.files import split_name
from omkg.formats.track.case_names import CaseNames
from omkg.formats.track.result_files import ResultFile
from omkg.model.names import shared_start
from omkg.model.track import Track

_BOUNDARY = re.compile(r"([-_ .]+)")


def suggested_pattern(files: Sequence[ResultFile], track: Track) -> str:
    """For the largest group of files that are alike. What varies among them gets a name."""
    alike = defaultdict(list)
    for file in files:
        alike[file.path.count("/"), split_name(file.path)[1]].append(file.path.split("/"))
    paths = alike[max(alike, key=lambda key: (len(alike[key]), -EXTENSIONS.index(key[1])))]
    cases = re.compile(rf"(?<![^-_ .]){CaseNames(track, loose=True).regex()}(?![^-_ .])")
    # The value that each path has for each name so far.
    known: dict[str, Sequence[str]] = {}
    return "/".join(_step(_with_known(texts, known, cases), known) for texts in zip(*paths, strict=True))


def _with_known(
    texts: Sequence[str], known: Mapping[str, Sequence[str]], cases: re.Pattern[str]
) -> Sequence[str]:
    if len(set(texts)) > 1 and all(map(cases.search, texts)):
        texts = [cases.sub("{test}", text, count=1) for text in texts]
    for name, values in known.items():
        if name != "repeat" and all(value in text for value, text in zip(values, texts, strict=True)):
            texts = [text.replace(value, f"{{{name}}}", 1) for value, text in zip(values, texts, strict=True)]
    return texts


def _step(texts: Sequence[str], known: dict[str, Sequence[str]]) -> str:
    """Names that are already in the texts divide them into pieces."""
    marks = {tuple(re.findall(r"\{\w+\}", text)) for text in texts}
    pieces = [re.split(r"(\{\w+\})", text) if len(marks) == 1 else [text] for text in texts]
    return "".join(_piece(values, known) for values in zip(*pieces, strict=True))


def _piece(texts: Sequence[str], known: dict[str, Sequence[str]]) -> str:
    if len(set(texts)) == 1:
        return texts[0]
    parts = [_BOUNDARY.split(text) for text in texts]
    before = "".join(shared_start(parts))
    after = "".join(reversed(shared_start(each[::-1] for each in parts)))
    values = [text[len(before) : len(text) - len(after)] for text in texts]
    if not all(values):
        before, after, values = "", "", list(texts)
    name = next(name for name in _names(values) if name not in known)
    known[name] = values
    return f"{before}{{{name}}}{after}"


def _names(values: Sequence[str]) -> Iterator[str]:
    if all(re.fullmatch(r"(?i)(run|rep(eat)?|seed|trial)?[-_]?\d{1,3}", value) for value in values):
        yield "repeat"
    yield from ("system", "variant")
    yield from (f"variant{number}" for number in range(2, 100))
