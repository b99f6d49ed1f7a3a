"""The tests of the OAEI's systematic benchmark, by their numbers."""

from collections.abc import Callable, Mapping
from fnmatch import fnmatchcase

from omkg.generator import naming, structure
from omkg.generator.axioms import Draft
from omkg.generator.chance import Chance
from omkg.model.errors import OmkgError, unknown
from omkg.model.generation import Generation

Alteration = Callable[[Draft, float, Chance], Draft]
Recipe = Mapping[str, float]

IRRELEVANT, CUSTOM = "102", "custom"
# The word list that each of these alterations needs.
WORD_LISTS = {"synonyms": "synonyms", "translate": "translations", "translate_comments": "translations"}


def alterations(
    synonyms: Mapping[str, str] = {}, translations: Mapping[str, str] = {}
) -> dict[str, Alteration]:
    """In the order in which they are applied."""
    return {
        "remove_classes": structure.remove_classes,
        "remove_comments": naming.remove_comments,
        "remove_instances": structure.remove_instances,
        "remove_properties": structure.remove_properties,
        "remove_restrictions": structure.remove_restrictions,
        "restrict_language": structure.restrict_language,
        "synonyms": naming.Rewording(synonyms),
        "translate": naming.Rewording(translations),
        "translate_comments": naming.Rewording(translations).comments,
        "change_convention": naming.change_convention,
        "rename": naming.scramble,
        "split_classes": structure.split_classes,
        "add_properties": structure.add_properties,
        "expand": structure.expand,
        "flatten": structure.flatten,
        "remove_hierarchy": structure.remove_hierarchy,
    }


_NAMES, _COMMENTS = {"rename": 1.0}, {"remove_comments": 1.0}
_HIERARCHY, _FLAT, _DEEP = {"remove_hierarchy": 1.0}, {"flatten": 1.0}, {"expand": 1.0}
_INSTANCES, _PROPERTIES = {"remove_instances": 1.0}, {"remove_properties": 1.0}
_MUTE = _NAMES | _COMMENTS

_WHOLE: dict[str, dict[str, float]] = {
    "101": {},
    IRRELEVANT: {},
    "104": {"restrict_language": 1.0},
    "201": _NAMES,
    "202": _MUTE,
    "203": _COMMENTS,
    "204": {"change_convention": 1.0},
    "205": {"synonyms": 1.0},
    "206": {"translate": 1.0, "translate_comments": 1.0},
    "207": {"translate": 1.0},
    "208": {"change_convention": 1.0} | _COMMENTS,
    "209": {"synonyms": 1.0} | _COMMENTS,
    "210": {"translate": 1.0} | _COMMENTS,
    "221": _HIERARCHY,
    "222": _FLAT,
    "223": _DEEP,
    "224": _INSTANCES,
    "225": {"remove_restrictions": 1.0},
    "228": _PROPERTIES,
    "230": {"remove_classes": 0.25},
    "231": {"split_classes": 0.25},
    "232": _HIERARCHY | _INSTANCES,
    "233": _HIERARCHY | _PROPERTIES,
    "236": _INSTANCES | _PROPERTIES,
    "237": _FLAT | _INSTANCES,
    "238": _DEEP | _INSTANCES,
    "239": _FLAT | _PROPERTIES,
    "240": _DEEP | _PROPERTIES,
    "241": _HIERARCHY | _INSTANCES | _PROPERTIES,
    "246": _FLAT | _INSTANCES | _PROPERTIES,
    "247": _DEEP | _INSTANCES | _PROPERTIES,
    "248": _MUTE | _HIERARCHY,
    "249": _MUTE | _INSTANCES,
    "250": _MUTE | _PROPERTIES,
    "251": _MUTE | _FLAT,
    "252": _MUTE | _DEEP,
    "253": _MUTE | _HIERARCHY | _INSTANCES,
    "254": _MUTE | _HIERARCHY | _PROPERTIES,
    "257": _MUTE | _INSTANCES | _PROPERTIES,
    "258": _MUTE | _FLAT | _INSTANCES,
    "259": _MUTE | _DEEP | _INSTANCES,
    "260": _MUTE | _FLAT | _PROPERTIES,
    "261": _MUTE | _DEEP | _PROPERTIES,
    "262": _MUTE | _HIERARCHY | _INSTANCES | _PROPERTIES,
    "265": _MUTE | _FLAT | _INSTANCES | _PROPERTIES,
    "266": _MUTE | _DEEP | _INSTANCES | _PROPERTIES,
}
# 201-4 is 201 with 40% of the names changed. The benchmark has no grades of 265 and 266.
_GRADED = {
    f"{number}-{tenths}": recipe | {"rename": tenths / 10}
    for number, recipe in _WHOLE.items()
    if "rename" in recipe and number < "265"
    for tenths in (2, 4, 6, 8)
}
TESTS: Mapping[str, Recipe] = dict(sorted((_WHOLE | _GRADED).items()))


def recipes(generation: Generation) -> dict[str, Recipe]:
    """The tests asked for; by default, all for which there is a word list."""
    chosen: dict[str, Recipe] = {}
    for pattern in generation.tests or (() if generation.alter else ("*",)):
        fitting = {number: recipe for number, recipe in TESTS.items() if fnmatchcase(number, pattern)}
        if not fitting:
            raise unknown("benchmark test", pattern, _WHOLE)
        possible = {number: recipe for number, recipe in fitting.items() if not _lacks(recipe, generation)}
        chosen |= possible or fitting
    if generation.alter:
        chosen[CUSTOM] = generation.alter
    for number, recipe in chosen.items():
        _check(number, recipe, generation)
    return dict(sorted(chosen.items()))


def group_of(number: str) -> str:
    return CUSTOM if number == CUSTOM else f"{number[0]}xx"


def describe(recipe: Recipe) -> str:
    steps = [f"{name} {recipe[name]:.0%}" for name in alterations() if name in recipe]
    return ", ".join(steps) or "unaltered"


def _lacks(recipe: Recipe, generation: Generation) -> str:
    needed = (WORD_LISTS[name] for name in recipe if name in WORD_LISTS)
    return next((words for words in needed if not getattr(generation, words)), "")


def _check(number: str, recipe: Recipe, generation: Generation) -> None:
    for name, amount in recipe.items():
        if name not in alterations():
            raise unknown("alteration", name, alterations())
        if not 0 <= amount <= 1:
            raise OmkgError(f"the amount of {name} must lie between 0 and 1, not {amount:g}")
    if words := _lacks(recipe, generation):
        raise OmkgError(f"test {number} needs a list of {words}: give --{words} FILE")
