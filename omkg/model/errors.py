"""The errors that omkg raises on purpose. Any other exception is a bug."""

from collections.abc import Iterable


class OmkgError(ValueError):
    """A problem that the user can fix; the message says how."""


class FormatError(OmkgError):
    """A file that cannot be read."""

    def __init__(self, file: str, cause: str, place: str = "") -> None:
        super().__init__(file, cause, place)
        self.file, self.cause, self.place = file, cause, place

    def __str__(self) -> str:
        return f"{self.file}, {self.place}: {self.cause}" if self.place else f"{self.file}: {self.cause}"


class NotFoundError(OmkgError):
    """A name that stands for nothing."""


class StoreError(OmkgError):
    """A store that cannot be opened or written."""


class ShapeError(OmkgError):
    """A write that breaks the SHACL shapes. The store is unchanged."""


class QueryError(OmkgError):
    """A SPARQL query that cannot be answered."""


class LimitError(OmkgError):
    """Work stopped at a limit of time, memory or size."""


class AccessError(OmkgError):
    """A request for something that is not allowed."""


class RemoteError(OmkgError):
    """Another server failed or refused, with this HTTP status if it gave one."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


class BusyError(OmkgError):
    """No capacity now; the same request may succeed later."""


def unknown(what: str, name: str, known: Iterable[str]) -> NotFoundError:
    """The error for a mistyped name, with the nearest known ones."""
    from difflib import get_close_matches

    names = sorted(known)
    if close := get_close_matches(name, names, n=3, cutoff=0.75):
        hint = f"Did you mean {' or '.join(close)}?"
    elif names:
        hint = f"Known: {', '.join(names[:20])}{', …' if len(names) > 20 else ''}"
    else:
        hint = "There is none yet."
    return NotFoundError(f"no {what} is named {name!r}. {hint}")
