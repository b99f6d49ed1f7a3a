"""Input as messages quote it: never more than a line."""

_LONGEST = 120


def excerpt(text: str, longest: int = _LONGEST) -> str:
    """The start of the text's first line."""
    start = next(iter(text[:longest].splitlines()), "")
    return start if start == text else f"{start}…"


def quoted(value: object) -> str:
    """The start of a value, as Python writes it."""
    if isinstance(value, str):
        return repr(excerpt(value))
    return excerpt(repr(value))
