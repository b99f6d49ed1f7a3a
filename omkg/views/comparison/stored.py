"""The systems of a stored campaign, as rivals."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import combinations

from omkg.graph.alignments.cells import LINKS, alignment_iri, read_cells
from omkg.graph.campaigns import Campaign, campaign_names, read_campaign
from omkg.graph.campaigns.runs import StoredRun, read_runs
from omkg.graph.sparql.reader import Reader
from omkg.graph.tools.systems import tool_names
from omkg.model import limits
from omkg.model.errors import OmkgError, unknown
from omkg.model.measure import Measure
from omkg.model.names import Names, names
from omkg.model.rows import BOUND_SUFFIX
from omkg.model.table import Table
from omkg.model.track import OK, UNREADABLE
from omkg.statistics.bootstrap import total
from omkg.views.comparison.differences import pairs_table, tests_table
from omkg.views.comparison.pairs import Errors, Procedure, Rival, SystemPairs, errors_of, sign, with_parts
from omkg.views.cube.answer import answer
from omkg.views.cube.plan import plan_view
from omkg.views.cube.summary import read_summary
from omkg.views.cube.view import Condition, View
from omkg.views.resources.cells import cell_rows


@dataclass(frozen=True, eq=False)
class StoredRival(Rival):
    # Its stored runs on the matchup's cases.
    stored: tuple[StoredRun, ...] = ()


def compare_systems(
    reader: Reader,
    campaign: str,
    a: str,
    b: str,
    *,
    measures: Names = "f1",
    tests: Names = (),
    method: str | None = None,
    by_test: bool = False,
) -> Table:
    """Two systems and the significance of their difference, from what this reader sees. Writes nothing."""
    compared = within(reader, campaign, (a, b), measures, tests)
    return (tests_table if by_test else pairs_table)(compared, Procedure(method))


def within(
    reader: Reader,
    name: str,
    systems: Sequence[str] = (),
    measures: Names = "f1",
    tests: Names = (),
    *,
    lenient: bool = False,
) -> SystemPairs:
    """Every pair of the named systems or, best first, of all. A system that is named alone meets each other.

    A system that lacks a value is left out; if it was named, that is an error unless `lenient`.
    """
    campaign = read_campaign(reader, name)
    chosen, cases = find_measures(reader, name, measures), find_tests(reader, [campaign], tests)
    runs = read_runs(reader, campaign)
    named = list(dict.fromkeys(_one_system(reader, name, runs, spelling) for spelling in systems))
    if len(systems) > len(named):
        raise OmkgError(
            f"a system of {name} is named twice; `to=` compares it with itself in another campaign"
        )
    alone = len(named) == 1 and not lenient
    rivals = _stored_rivals(reader, campaign, runs, () if alone else named, cases, chosen)
    lacks = {rival.name: lack for rival in rivals if (lack := rival.lack(cases, chosen))}
    able = [rival for rival in rivals if rival.name not in lacks]
    for system in lacks:
        if len(able) < 2 or (system in named and not lenient):
            raise OmkgError(lacks[system])
    if not 2 <= len(able) <= limits.COMPARED_SYSTEMS:
        raise OmkgError(f"a comparison takes 2 to {limits.COMPARED_SYSTEMS} systems, not {len(able)}")
    if len(named) < 2:
        better = sign(chosen[0])
        able.sort(key=lambda rival: (rival.name not in named, -better * total(chosen[0], rival.cases(cases))))
    pairs = tuple(combinations(able, 2))[: len(able) - 1 if alone else None]
    return SystemPairs(pairs, cases, chosen, tuple(f"{lack}, and is left out" for lack in lacks.values()))


def between(
    reader: Reader, old: str, new: str, systems: Sequence[str] = (), measures: Names = "f1", tests: Names = ()
) -> SystemPairs:
    """A system of one campaign against one of another. With no names, each tool that took part in both."""
    campaigns = [read_campaign(reader, name) for name in (old, new)]
    chosen, cases = find_measures(reader, old, measures), find_tests(reader, campaigns, tests)
    _check_alike(reader, campaigns, cases)
    runs = [read_runs(reader, campaign) for campaign in campaigns]
    if len(systems) > 2:
        raise OmkgError("between two campaigns, name one tool, or a system of each")
    if systems:
        matched = [
            (_one_system(reader, old, runs[0], systems[0]), _one_system(reader, new, runs[1], systems[-1]))
        ]
    else:
        before, after = (tools_of(reader, listed) for listed in runs)
        matched = [
            (a, b) for a in before for b in after if a == b or (before[a] == after[b] and a not in after)
        ]
    if not matched:
        raise OmkgError(f"no tool took part in both {old} and {new}; name a system of each")
    tags = campaign_tags(campaigns)
    sides = [
        {
            rival.name: replace(rival, name=f"{rival.name} ({tags[campaign.name]})")
            for rival in _stored_rivals(reader, campaign, listed, list(dict.fromkeys(wanted)), cases, chosen)
        }
        for campaign, listed, wanted in zip(campaigns, runs, zip(*matched, strict=True), strict=True)
    ]
    pairs = tuple((sides[0][a], sides[1][b]) for a, b in matched)
    for lack in filter(None, (side.lack(cases, chosen) for pair in pairs for side in pair)):
        raise OmkgError(lack)
    return SystemPairs(pairs, cases, chosen)


def campaign_tags(campaigns: Sequence[Campaign]) -> dict[str, str]:
    """What tells the campaigns apart: their years if those do, or else their names."""
    by_year = len({campaign.year for campaign in campaigns} - {None}) == len(campaigns)
    return {campaign.name: str(campaign.year if by_year else campaign.name) for campaign in campaigns}


def _check_alike(reader: Reader, campaigns: Sequence[Campaign], tests: Iterable[str]) -> None:
    old, new = campaigns
    if old == new:
        raise OmkgError(f"{old.name} is named twice; to compare two of its systems, name only them")
    for test in tests:
        iris = [campaign.tests.get(test) for campaign in campaigns]
        # A case's version is the checksum of its files, whatever its track was called.
        if len({iri and (reader.value(iri, "dcat:version") or iri) for iri in iris}) > 1:
            raise OmkgError(
                f"{old.name} and {new.name} are on different test data (the case {test} differs); "
                "`tests=` chooses the cases that they share"
            )
    if len({each.profile and replace(each.profile, name="") for each in campaigns}) > 1:
        raise OmkgError(f"{old.name} and {new.name} were scored under different profiles")


def find_measures(reader: Reader, campaign: str, measures: Names) -> tuple[Measure, ...]:
    """Only the named ones, without those that tables show beside them."""
    views = (View((campaign,), measures=(name,)) for name in names(measures) or ("f1",))
    return tuple({m.id: m for m in (plan_view(reader, view).measures[0] for view in views)}.values())


def find_tests(reader: Reader, campaigns: Sequence[Campaign], wanted: Names) -> tuple[str, ...]:
    """The cases with these names, or in these test groups; with none named, all."""
    groups = {name: reader.value(iri, "omkg:testGroup") for c in campaigns for name, iri in c.tests.items()}
    listed = names(wanted)
    for name in set(listed) - groups.keys() - set(groups.values()):
        raise unknown("test case or group", name, {*groups, *filter(None, groups.values())})
    return tuple(name for name, group in groups.items() if not listed or name in listed or group in listed)


def tools_of(reader: Reader, runs: Iterable[StoredRun]) -> dict[str, str]:
    """The name of each system's tool."""
    systems = {run.system_name: run.system for run in runs}
    return {name: reader.value(reader.value(iri, "omkg:tool"), "rdfs:label") for name, iri in systems.items()}


def systems_called(reader: Reader, tools: Mapping[str, str], spelling: str) -> list[str]:
    """The systems that go by this name, or whose tool does."""
    tool = tool_names(reader).get(spelling.casefold())
    return [name for name in tools if tools[name] == tool or name.casefold() == spelling.casefold()]


def _one_system(reader: Reader, campaign: str, runs: Sequence[StoredRun], spelling: str) -> str:
    tools = tools_of(reader, runs)
    found = [spelling] if spelling in tools else systems_called(reader, tools, spelling)
    if not found and spelling in campaign_names(reader):
        raise OmkgError(f'{spelling} is a campaign; compare two campaigns with `to="{spelling}"`')
    if not found:
        raise unknown(f"system of {campaign}", spelling, tools)
    if len(found) > 1:
        raise OmkgError(f"in {campaign}, {spelling} may be {' or '.join(found)}")
    return found[0]


def _stored_rivals(
    reader: Reader,
    campaign: Campaign,
    runs: Sequence[StoredRun],
    systems: Sequence[str],
    tests: Sequence[str],
    measures: Sequence[Measure],
) -> list[StoredRival]:
    ids = {m.id for m in measures} | (
        with_parts(measures) & read_summary(reader, campaign.name).measures.keys()
    )
    where = (Condition("system", "=", tuple(systems)),) if systems else ()
    results: dict[str, dict[int, dict[str, dict[str, float]]]] = {}
    for row in answer(reader, View((campaign.name,), ("system", "test", "run"), tuple(sorted(ids)), where)):
        exact = {
            name: row[name] for name in ids if row[name] is not None and not row.get(name + BOUND_SUFFIX)
        }
        results.setdefault(row["system"], {}).setdefault(row["run"], {})[row["test"]] = exact
    own: dict[str, list[StoredRun]] = {name: [] for name in systems or (run.system_name for run in runs)}
    cases = set(tests)
    for run in runs:
        if run.system_name in own and run.test_name in cases:
            own[run.system_name].append(run)
    return [
        _stored_rival(reader, campaign, name, stored, tuple(results.get(name, {}).values()))
        for name, stored in own.items()
    ]


def first_runs(runs: Iterable[StoredRun]) -> dict[str, StoredRun]:
    """Of one system's runs, the first on each case."""
    return {run.test_name: run for run in sorted(runs, key=lambda run: -run.repeat)}


def _stored_rival(
    reader: Reader,
    campaign: Campaign,
    name: str,
    stored: Sequence[StoredRun],
    results: tuple[Mapping[str, Mapping[str, float]], ...],
) -> StoredRival:
    first = first_runs(stored)
    relations = not campaign.profile or campaign.profile.compare_relations

    @cache
    def errors(test: str) -> Errors:
        iri = alignment_iri(first[test].iri)
        return errors_of(
            read_cells(reader, iri, LINKS["missed"]), read_cells(reader, iri, LINKS["wrong"]), relations
        )

    @cache
    def labels(test: str) -> dict[str, str]:
        rows = (row for verdict in ("missed", "wrong") for row in cell_rows(reader, first[test].iri, verdict))
        return {row[end]: row[f"{end}_label"] for row in rows for end in ("source", "target")}

    return StoredRival(
        name,
        results,
        errors if all(reader.has(alignment_iri(run.iri)) for run in first.values()) else None,
        labels,
        frozenset(run.test_name for run in stored if run.status != OK),
        {run.test_name: "an unreadable result" for run in stored if run.status == UNREADABLE},
        tuple(stored),
    )
