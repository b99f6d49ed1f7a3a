"""SPARQL laid out as indented lines, since people read what `--show-sparql` prints."""

from collections.abc import Iterable, Sequence


def group(lines: Iterable[str]) -> list[str]:
    return ["{", *(f"  {line}" for line in lines), "}"]


def select(projection: Sequence[str], where: Iterable[str], group_by: Sequence[str] = ()) -> list[str]:
    plain = [item for item in projection if not item.startswith("(")]
    computed = [f"  {item}" for item in projection if item.startswith("(")]
    grouping = [f"GROUP BY {' '.join(group_by)}"] if group_by else []
    return [" ".join(["SELECT", *plain]), *computed, "WHERE {", *group(where)[1:], *grouping]
