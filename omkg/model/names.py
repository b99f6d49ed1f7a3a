"""Names as users give them."""

from collections.abc import Iterable

Names = str | Iterable[str]


def names(listed: Names) -> tuple[str, ...]:
    items = [listed] if isinstance(listed, str) else listed
    return tuple(dict.fromkeys(name.strip() for item in items for name in item.split(",") if name.strip()))
