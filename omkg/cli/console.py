"""Notices, progress and errors, which all go to standard error."""

import gc
import re
import shlex
import sys
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

import click

from omkg.model.errors import OmkgError
from omkg.model.notices import Notice, tracker

# The command that is running, whose flags the messages name.
command: ContextVar[click.Command | None] = ContextVar("command", default=None)


@contextmanager
def reporting() -> Iterator[None]:
    """Turn what the user can fix into a message and an exit code, with no traceback."""
    token = tracker.set(_bar if sys.stderr.isatty() else None)
    # Cells are millions of small tuples with no cycles; collecting often would double the time to read them.
    thresholds = gc.get_threshold()
    gc.set_threshold(5_000_000, 50, 100)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("always", Notice)
            warnings.showwarning = _show
            yield
    except OmkgError as error:
        raise click.ClickException(_plain(str(error))) from None
    except BrokenPipeError:
        raise
    except OSError as error:
        raise click.ClickException(
            f"{error.filename}: {error.strerror}" if error.filename else str(error)
        ) from None
    except MemoryError:
        raise click.ClickException("out of memory") from None
    finally:
        gc.set_threshold(*thresholds)
        tracker.reset(token)


def say(message: str) -> None:
    click.echo(_plain(message), err=True)


def _plain(message: str) -> str:
    """The message with flags for its keywords, and without control characters from the files that it quotes."""
    flagged = re.sub(r"`(\w+)=([^`]*)`", _flag, message)
    return "".join(
        character if character.isprintable() or character == "\n" else " " for character in flagged
    )


def _flag(keyword: re.Match[str]) -> str:
    """The library writes `cascade=True` and `again="all"`; here they are --cascade and --again all."""
    name, value = keyword.groups()
    running = command.get()
    options = running.params if running else ()
    own = (option.opts[0] for option in options if option.name == name and isinstance(option, click.Option))
    flag = next(own, "--" + name.replace("_", "-"))
    if value in ("", "True"):
        return flag
    entry = re.fullmatch(r'\{"(.*)": "(.*)"\}', value)
    argument = "=".join(entry.groups()) if entry else value.strip('"')
    return f"{flag} {shlex.quote(argument)}"


def _show(message: Warning | str, category: type[Warning], *_: Any, **__: Any) -> None:
    say(f"{'Note' if issubclass(category, Notice) else category.__name__}: {message}")


def _bar(items: Iterable[Any], label: str, total: int) -> Iterator[Any]:
    """A bar once the work has lasted long enough to want one."""
    import time

    remaining, started = iter(items), time.monotonic()
    for done, item in enumerate(remaining, 1):
        yield item
        if time.monotonic() - started > 0.5 and done < total:
            from rich.console import Console
            from rich.progress import track

            # Two bars would draw over each other, so the work within this one gets none.
            tracker.set(None)
            try:
                yield from track(remaining, label, total, done, console=Console(stderr=True), transient=True)
            finally:
                tracker.set(_bar)
