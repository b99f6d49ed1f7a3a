"""Notices, progress and errors, which all go to standard error."""

import gc
import sys
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import click

from omkg.model.errors import OmkgError
from omkg.model.notices import Notice, tracker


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
    """Messages quote files, whose control characters must not reach the terminal."""
    return "".join(
        character if character.isprintable() or character == "\n" else " " for character in message
    )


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

            yield from track(remaining, label, total, done, console=Console(stderr=True), transient=True)
