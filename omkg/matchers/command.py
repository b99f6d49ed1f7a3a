"""Matchers that are programs, in the convention of MELT's MatcherCLI."""

import json
import os
import re
import shlex
import shutil
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from difflib import get_close_matches
from pathlib import Path
from urllib.parse import unquote, urlsplit

from omkg.matchers import java
from omkg.matchers.process import supervise
from omkg.matchers.scratch import VARIABLES, Scratch, delivered, excerpt, is_alignment
from omkg.model.errors import OmkgError, unknown
from omkg.model.tool import Matcher, RunOutcome
from omkg.model.track import OK, Document

PLACEHOLDER = re.compile(r"\$\{([^{}]*)\}")
GROUP = re.compile(r"\$\[([^\]]*)\]")
INPUTS = ("source", "target", "inputAlignment", "parameters")
NAMES = (*INPUTS, *(f"{name}Path" for name in INPUTS), "output", "scratch", "here", *java.NAMES)
# A variable of the user's with one of these names takes precedence.
RUN_NAMES = ("repeat", "seed", "usage", "oracle")
SHELL_OPERATORS = {"|", ">", ">>", "<", "2>", "2>&1", "&&", "||", ";"}


def words_of(template: str) -> list[str]:
    """The words of a template with all its groups, after checking that no shell is needed."""
    words = _split(GROUP.sub(r"\1", template))
    if not words:
        raise OmkgError("the command is empty")
    if operators := SHELL_OPERATORS.intersection(words):
        raise OmkgError(f"no shell runs the command, so {min(operators)} has no effect. Use sh -c '…'")
    return words


def check_placeholders(template: str, variables: Collection[str], factors: Collection[str] = ()) -> None:
    """Refuse a placeholder that is not one of ours, a factor, or an environment variable that the matcher gets.

    In a group it merely has no value, unless it looks like a slip for one of ours.
    """
    required = PLACEHOLDER.findall(GROUP.sub("", template))
    for name in PLACEHOLDER.findall(template):
        if name in (*RUN_NAMES, *VARIABLES.values(), *factors):
            continue
        if name in os.environ and name not in variables:
            raise OmkgError(
                f'it does not get the environment variable {name}. In a blind run, name it with `env="{name}"`'
            )
        needed = name in required or get_close_matches(name, NAMES, cutoff=0.85)
        if needed and name not in NAMES and name not in variables:
            raise unknown("placeholder", name, (*NAMES, *RUN_NAMES, *factors))


def named_files(template: str, folder: Path) -> dict[str, Document]:
    """The files that a command names. It runs elsewhere, so relative paths are settled now."""
    program, *arguments = words_of(template)
    words = [program, *arguments] if "/" in program else arguments
    paths = {word: os.path.abspath(folder / os.path.expanduser(word)) for word in words}
    return {word: Document.at(path) for word, path in paths.items() if os.path.isfile(path)}


def check(matcher: Matcher) -> None:
    program = words_of(matcher.spec)[0]
    if program in matcher.files:
        if not os.access(matcher.files[program].path, os.X_OK):
            raise OmkgError(f"{program} is not executable. Start it through its interpreter, or use chmod +x")
    elif not (matcher.package or PLACEHOLDER.search(program) or shutil.which(program)):
        raise OmkgError(f"the program {program} was not found")


def fill(template: str, values: Mapping[str, str]) -> list[str]:
    """Values go in after the template is split into words, so nothing in a path can split it further."""

    def group(found: re.Match[str]) -> str:
        return found[1] if all(values.get(name) for name in PLACEHOLDER.findall(found[1])) else ""

    words = _split(GROUP.sub(group, template))
    filled = (PLACEHOLDER.sub(lambda found: values.get(found[1], ""), word) for word in words)
    return [value for word, value in zip(words, filled, strict=True) if value or not word]


def installed(file: Document) -> Path:
    """A named file in its own place, beside its libraries; on a worker that lacks it, the copy sent there."""
    original = Path(file.name)
    if original == file.path:
        return original
    if original.is_file():
        theirs = original.read_bytes()
        # A compiled program, such as an interpreter, is rightly different on each machine.
        if theirs == file.path.read_bytes() or (os.access(original, os.X_OK) and theirs[:2] != b"#!"):
            return original
    file.path.chmod(0o755)
    return file.path


def expand(template: str, matcher: Matcher, scratch: Scratch) -> list[str]:
    check_placeholders(template, scratch.environment(), matcher.factors)
    values = scratch.told | {"usage": str(scratch.usage)} | scratch.environment()
    values |= {factor: _as_word(matcher.parameters[factor]) for factor in matcher.factors}
    values |= dict.fromkeys(NAMES, "") | java.values(scratch)
    values |= {"output": str(scratch.output), "scratch": str(scratch.work), "here": matcher.folder}
    for name, path in scratch.inputs.items():
        values |= {name: path.as_uri(), f"{name}Path": str(path)}
    files = matcher.files
    return [str(installed(files[word])) if word in files else word for word in fill(template, values)]


def _as_word(level: object) -> str:
    if isinstance(level, str) and "\0" in level:
        raise OmkgError("a level with a null character cannot be given to a command")
    return level if isinstance(level, str) else json.dumps(level, default=str)


def run(matcher: Matcher, scratch: Scratch) -> RunOutcome:
    outcome = supervise(expand(matcher.spec, matcher, scratch), scratch)
    if outcome.status != OK:
        return outcome
    if matcher.output:
        return delivered(outcome, scratch.work / matcher.output, f"it wrote nothing to {matcher.output}")
    if "${output}" in matcher.spec:
        return delivered(outcome, scratch.output, "it wrote nothing to ${output}")
    lack = "it printed neither an alignment nor, in its last line, the URL of one"
    return delivered(outcome, _announced(scratch), lack)


def _announced(scratch: Scratch) -> Path | None:
    if is_alignment(scratch.stdout):
        return scratch.stdout
    line = excerpt(scratch.stdout).strip().rpartition("\n")[2].strip()
    paths = (scratch.work / path for path in _paths_in(line) if path)
    return next(filter(os.path.isfile, paths), None)


def _paths_in(line: str) -> Iterator[str]:
    """What the line may name: itself, or else a `file:` URL anywhere in it, the last one first."""
    yield line
    for start in reversed(list(re.finditer("(?i)file:(?=\\S)", line))):
        rest = line[start.end() :]
        word = rest.split()[0]
        for text in (rest, word, *(each.rstrip(".,;)]>'\"") for each in (rest, word))):
            with suppress(ValueError):
                yield unquote(urlsplit(f"file:{text}").path)
            # Java's File.toURL and Python's "file://" + path leave special characters as they are.
            yield text.removeprefix("//")


def _split(text: str) -> list[str]:
    try:
        return shlex.split(text)
    except ValueError as error:
        raise OmkgError(f"the command cannot be split into words: {str(error).lower()}") from None
