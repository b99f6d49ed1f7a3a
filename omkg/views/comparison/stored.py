"""The pairs of stored systems that a comparison is of."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

from omkg.graph.campaigns import campaign_names
from omkg.graph.sparql.reader import Reader
from omkg.model import limits
from omkg.model.errors import OmkgError, unknown
from omkg.model.measure import Measure
from omkg.model.names import Names, names
from omkg.views.comparison.levels import level_pairs
from omkg.views.comparison.pairs import SystemPairs, check_comparable, obstacle
from omkg.views.cube.conditions import Conditions
from omkg.views.results import Participant, Selection, called


def all_pairs(
    selection: Selection, measures: Sequence[Measure], first: Participant | None = None
) -> SystemPairs:
    """Every pair, best first, or `first` against each other. A system that cannot be compared is left out."""
    cases = selection.cases
    reasons = {each: reason for each in selection.participants if (reason := obstacle(each, measures, cases))}
    able = [each for each in selection.participants if each not in reasons]
    if first in reasons or (reasons and len(able) < 2):
        raise OmkgError(reasons[first] if first in reasons else next(iter(reasons.values())))
    _check_number(able)
    able.sort(key=lambda each: (each is not first, -measures[0].sign * each.score(measures[0], cases)))
    pairs = [(able[0], other) for other in able[1:]] if first else combinations(able, 2)
    return SystemPairs(
        tuple(pairs), cases, tuple(measures), tuple(f"{each}. It is left out" for each in reasons.values())
    )


def within(
    reader: Reader,
    campaign: str,
    systems: Sequence[str] = (),
    measures: Names = "f1",
    tests: Names = (),
    where: Conditions = (),
) -> SystemPairs:
    """Every pair of the named systems, or of all. A system that is named alone meets each other."""
    selection = Selection.of(reader, [campaign], tests=tests).where(where)
    chosen, named = (
        _measures(selection, measures),
        [one_system(selection, campaign, name) for name in systems],
    )
    if len(set(named)) < len(named):
        raise OmkgError(
            f"a system of {campaign} is named twice; `to=` compares it with itself in another campaign"
        )
    if len(named) < 2:
        return all_pairs(selection, chosen, *named)
    _check_number(named)
    return check_comparable(SystemPairs(tuple(combinations(named, 2)), selection.cases, chosen))


def between(
    reader: Reader,
    old: str,
    new: str,
    systems: Sequence[str] = (),
    measures: Names = "f1",
    tests: Names = (),
    where: Conditions = (),
) -> SystemPairs:
    """A system of one campaign against one of another. With no names, each tool that took part in both."""
    if old == new:
        raise OmkgError(f"{old} is named twice; to compare two of its systems, name only them")
    if len(systems) > 2:
        raise OmkgError("between two campaigns, name one tool, or a system of each")
    selection = Selection.of(reader, [old, new], tests=tests).where(where)
    _check_alike(selection)
    if systems:
        pairs = [(one_system(selection, old, systems[0]), one_system(selection, new, systems[-1]))]
    else:
        before, after = _of(selection, old), _of(selection, new)
        later = {each.system for each in after}
        pairs = [
            (a, b)
            for a in before
            for b in after
            if a.system == b.system or (a.tool == b.tool and a.system not in later)
        ]
    if not pairs:
        raise OmkgError(f"no tool took part in both {old} and {new}; name a system of each")
    return check_comparable(SystemPairs(tuple(pairs), selection.cases, _measures(selection, measures)))


def by_level(
    reader: Reader, campaign: str, factor: str, measures: Names, tests: Names, where: Conditions
) -> SystemPairs:
    selection = Selection.of(reader, [campaign], tests=tests).where(where)
    return level_pairs(selection, factor, _measures(selection, measures))


def _check_number(systems: Sequence[Participant]) -> None:
    if not 2 <= len(systems) <= limits.COMPARED_SYSTEMS:
        raise OmkgError(f"a comparison takes 2 to {limits.COMPARED_SYSTEMS} systems, not {len(systems)}")


def _check_alike(selection: Selection) -> None:
    old, new = selection.campaigns
    for test in selection.cases:
        iris = [campaign.tests.get(test) for campaign in (old, new)]
        # A case's version is the checksum of its files, whatever its track was called.
        if len({iri and (selection.reader.value(iri, "dcat:version") or iri) for iri in iris}) > 1:
            raise OmkgError(
                f"{old.name} and {new.name} are on different test data (the case {test} differs); "
                "`tests=` chooses the cases that they share"
            )
    if len({each.profile and replace(each.profile, name="") for each in (old, new)}) > 1:
        raise OmkgError(f"{old.name} and {new.name} were scored under different profiles")


def _measures(selection: Selection, measures: Names) -> tuple[Measure, ...]:
    return tuple({each.id: each for each in map(selection.measure, names(measures) or ("f1",))}.values())


def _of(selection: Selection, campaign: str) -> list[Participant]:
    return [each for each in selection.participants if each.campaign.name == campaign]


def one_system(selection: Selection, campaign: str, spelling: str) -> Participant:
    everyone = _of(selection, campaign)
    found = [each for each in everyone if each.system == spelling] or called(everyone, spelling)
    if not found and spelling in campaign_names(selection.reader):
        raise OmkgError(f'{spelling} is a campaign; compare two campaigns with `to="{spelling}"`')
    if not found:
        raise unknown(f"system of {campaign}", spelling, [each.system for each in everyone])
    if len(found) > 1:
        raise OmkgError(f"in {campaign}, {spelling} may be {' or '.join(each.system for each in found)}")
    return found[0]
