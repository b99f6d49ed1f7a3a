"""Prefixes as curators name them: `MONDO`, `mesh:`, or the start of an IRI."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache

from omkg.model.alignment import OBO, Alignment, Cell, id_space, turn


def declared(alignment: Alignment) -> dict[str, str]:
    """The file's prefixes, without letter case."""
    stated = alignment.mapping_set.prefixes if alignment.mapping_set else {}
    return {prefix.casefold(): stem for prefix, stem in stated.items() if stem}


def stems_of(name: str, files: Sequence[Alignment]) -> tuple[str, ...]:
    """The starts of the IRIs and CURIEs that the name stands for in these files."""
    prefix = name.removesuffix(":")
    if ":" in prefix:
        return (name,)
    stated = (stem for file in files if (stem := declared(file).get(prefix.casefold())))
    return tuple(dict.fromkeys(stated)) or (f"{OBO}{prefix.upper()}_", f"{prefix}:")


def between(cells: Iterable[Cell], pairs: Iterable[str], files: Sequence[Alignment]) -> dict[Cell, Cell]:
    """The cells that join one of the pairs, such as "MONDO mesh", each with its form from first to second."""
    tests = [[_test(name, files) for name in pair.split()] for pair in pairs]
    found = {}
    for cell in cells:
        for is_first, is_second in tests:
            if is_first(cell[0]) and is_second(cell[1]):
                found[cell] = cell
            elif is_first(cell[1]) and is_second(cell[0]):
                found.setdefault(cell, turn(cell))
    return found


def _test(name: str, files: Sequence[Alignment]) -> Callable[[str], bool]:
    """In a file with no prefix map, a prefix stands for the namespaces that have it as a word."""
    stems, word = stems_of(name, files), name.removesuffix(":").casefold()
    if ":" in word or all(word in declared(file) for file in files):
        return lambda entity: entity.startswith(stems)
    has_word = cache(lambda space: word in re.findall(r"[^\W_]+", space.casefold()))
    return lambda entity: entity.startswith(stems) or has_word(id_space(entity))
