"""A campaign's results, from folders, archives, files or memory, as submissions. No file is scored yet."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from omkg.formats.track.disk import from_paths
from omkg.formats.track.naming import Naming
from omkg.formats.track.submissions import clash_among, submissions_of
from omkg.model.errors import OmkgError
from omkg.model.track import Submission, Track

# A folder, an archive or a file; several of these; an alignment in memory; or a dict by system and by case.
ResultsLike = str | Path | Iterable[Any]


@contextmanager
def open_results(given: ResultsLike, track: Track, naming: Naming) -> Iterator[list[Submission]]:
    """One submission for each run. Its file lasts as long as the block runs."""
    paths = [given] if isinstance(given, str | Path) else given
    with ExitStack() as stack:
        scratch = cache(lambda: _scratch(stack))
        if isinstance(paths, list | tuple) and paths and all(isinstance(path, str | Path) for path in paths):
            placed = from_paths(paths, track, naming, stack, scratch)
        else:
            from omkg.formats.track.memory import in_memory

            placed = in_memory(given, track, naming, scratch())
        fixed = {name: level for name, level in naming.factors.items() if level is not None}
        placed = [replace(each, factors={**fixed, **each.factors}) for each in placed]
        if clash := clash_among(placed, naming):
            raise OmkgError(clash)
        yield submissions_of(placed, naming)


def _scratch(stack: ExitStack) -> Path:
    import tempfile

    return Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="omkg-")))
