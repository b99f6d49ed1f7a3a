"""Importing tables of published results, as a campaign of their own or into a computed one."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from pathlib import Path

from omkg.formats.files import checksum, split_name
from omkg.formats.published.columns import Headings
from omkg.formats.published.tables import read_table
from omkg.formats.tabular.spellings import key
from omkg.graph.access import set_private
from omkg.graph.campaigns import Campaign, campaign_iri, find_campaign, put_campaign, year_in
from omkg.graph.campaigns.published import WHOLE_TRACK, published_tests, put_figure, put_source, stored_figure
from omkg.graph.campaigns.runs import StoredRun
from omkg.graph.change import Change
from omkg.graph.interpretations.rankings import campaign_systems
from omkg.graph.preferences.weights import put_published_weights
from omkg.graph.sparql.reader import Reader
from omkg.graph.terms import Iri
from omkg.graph.tools.factors import put_factors
from omkg.graph.tools.systems import put_system, tool_names
from omkg.graph.tracks.cases import put_case, put_track
from omkg.graph.vocabulary.measures import measure_at
from omkg.measures.catalogue import lookup
from omkg.model.errors import OmkgError, unknown
from omkg.model.location import StoreLike
from omkg.model.measure import Measure
from omkg.model.names import Names, names
from omkg.model.notices import notify, plural
from omkg.model.published import Figure, ResultTable
from omkg.model.rows import RESERVED_COLUMNS
from omkg.model.table import Table
from omkg.model.track import Document, SystemFacts, TestCase
from omkg.store.store import Store
from omkg.views.cube.answer import answer
from omkg.views.cube.summary import read_summary
from omkg.views.cube.view import View


def import_table(
    file: str | Path,
    campaign: str | None = None,
    *,
    sheet: str | None = None,
    benefit: Names = (),
    cost: Names = (),
    columns: Mapping[str, str] | None = None,
    test: str | None = None,
    track: str | None = None,
    year: int | None = None,
    citation: str | None = None,
    description: str | None = None,
    private: bool = False,
    store: StoreLike = None,
) -> Table:
    """Store a table's figures, marked as published, and give them as they were understood.

    `columns` says what a heading is: a known measure, part of the `system` or `test`, a `factor`, the
    `repeat`, one to `ignore`, or a pattern such as `*/{test}/{stage}` for its values.

    >>> _ = Path("made-up.csv").write_text("System,Precision,Recall\\nA,0.9,0.6\\n")
    >>> omkg.import_table("made-up.csv", citation="Made up")["recall"]
    [0.6]
    """
    home, document = Store.at(store), Document.at(file)
    name = campaign or split_name(document.name)[0]
    told = dict.fromkeys(names(benefit), "benefit") | dict.fromkeys(names(cost), "cost") | dict(columns or {})
    table = read_table(document, Headings(_known_measures(home.read(or_empty=True)), told), sheet)
    if test:
        table = replace(
            table, figures=tuple(replace(figure, test=figure.test or test) for figure in table.figures)
        )
    with home.write() as change:
        target = find_campaign(change.reader, name) or new_campaign(change, name, track, year, citation)
        target = replace(target, description=description or target.description)
        figures = put_table(change, target, table, citation or document.path.name, checksum(document.path))
        if private:
            set_private(change, target.iri)
    by = ("system", "test") if len({figure.test for figure in figures}) > 1 else "system"
    return answer(
        home.read(), replace(View.of(name, by, [figure.measure.id for figure in figures]), spreads=True)
    )


def _known_measures(reader: Reader) -> Callable[[str], Measure | None]:
    def find(name: str) -> Measure | None:
        own = reader.base / "measure" / name
        return measure_at(reader, own) if reader.value(own, "omkg:direction") else lookup(name)

    return find


def new_campaign(
    change: Change, name: str, track: str | None, year: int | None, citation: str | None
) -> Campaign:
    iri, series = campaign_iri(change.base, name), put_track(change, track or name)
    return Campaign(name, iri, series, origin="published", year=year or year_in(name), citation=citation)


def put_table(
    change: Change, campaign: Campaign, table: ResultTable, citation: str, sha256: str
) -> list[Figure]:
    """Gives the figures that the campaign could take."""
    if campaign.origin not in ("computed", "published"):
        raise OmkgError(
            f"the campaign {campaign.name} holds {campaign.origin} results, which stay as they came"
        )
    if clash := RESERVED_COLUMNS.intersection(measure.id for measure in table.measures):
        raise OmkgError(f"{min(clash)} cannot name a measure; rename that column")
    computed = _computed(change.reader, campaign, table.measures)
    figures = [figure for figure in table.figures if figure.measure not in computed]
    systems = _systems(
        change,
        campaign,
        {figure.system: table.systems.get(figure.system, SystemFacts()) for figure in figures},
    )
    figures = [figure for figure in figures if figure.system in systems]
    tests = _tests(change, campaign, dict.fromkeys(figure.test for figure in figures))
    measures = tuple(dict.fromkeys(figure.measure.id for figure in figures))
    for measure in table.measures:
        own = {tests[figure.test][0] for figure in figures if figure.measure.id == measure.id}
        if (
            WHOLE_TRACK in (both := own | published_tests(change.reader, campaign.iri, measure))
            and len(both) > 1
        ):
            raise OmkgError(f"{measure.id} would be given both for the whole track and for single tests")
    written, replaced = [], 0
    for figure in figures:
        (system_name, system), (test_name, test) = systems[figure.system], tests[figure.test]
        run = StoredRun(campaign.iri, system, test, system_name, test_name, figure.repeat)
        if (earlier := stored_figure(change, run, figure.measure)) != (figure.value, figure.bound):
            written.append(put_figure(change, run, figure, citation))
            replaced += earlier is not None
    if replaced:
        notify(f"{plural(replaced, 'earlier figure')} of {campaign.name} replaced")
    if written:
        put_source(change, campaign.iri, sha256, citation, written)
    if any(table.weights.values()):
        put_published_weights(change, campaign.iri, table.weights, citation)
    if campaign.origin == "published":
        campaign = replace(campaign, tests={**campaign.tests, **dict(tests.values())})
    put_campaign(change, replace(campaign, measures=tuple(dict.fromkeys(campaign.measures + measures))))
    return figures


def _computed(reader: Reader, campaign: Campaign, measures: tuple[Measure, ...]) -> list[Measure]:
    """The measures that the campaign has from its own alignments or runs. Those are never overruled."""
    if campaign.origin != "computed":
        return []
    cubes = [
        c
        for c in read_summary(reader, campaign.name).cubes
        if reader.value(c.dataset, "omkg:origin") == "computed"
    ]
    taken = [measure for measure in measures if any(measure.follows_from(cube.properties) for cube in cubes)]
    message = f"{campaign.name} has its own {', '.join(measure.id for measure in taken)}"
    if len(taken) == len(measures):
        raise OmkgError(f"{message}. Import the table as another campaign to compare the two")
    if taken:
        notify(f"{message}, so the table's are left out")
    return taken


def _systems(
    change: Change, campaign: Campaign, spellings: Mapping[str, SystemFacts]
) -> dict[str, tuple[str, Iri]]:
    """The campaign's name and IRI for each of the table's systems, found through the tools' aliases."""
    present, aliases = campaign_systems(change.reader, campaign.iri), tool_names(change.reader)
    by_tool: dict[str, list[str]] = {}
    for name in present:
        by_tool.setdefault(key(aliases.get(name.casefold(), name)), []).append(name)
    found: dict[str, tuple[str, Iri]] = {}
    taken: dict[str, str] = {}
    strangers = []
    for spelling, facts in spellings.items():
        matches = (
            [spelling]
            if spelling in present
            else by_tool.get(key(aliases.get(spelling.casefold(), spelling)), [])
        )
        if len(matches) > 1:
            raise OmkgError(
                f"{spelling} may be {' or '.join(matches)} in {campaign.name}; use one of those names"
            )
        if not matches and campaign.origin == "computed":
            strangers.append(spelling)
            continue
        name = matches[0] if matches else spelling
        if taken.setdefault(name, spelling) != spelling:
            raise OmkgError(f"{taken[name]} and {spelling} are both {name} in {campaign.name}")
        found[spelling] = (
            name,
            present.get(name) or put_system(change, name, facts.version or campaign.version, facts.tool),
        )
        put_factors(change, found[spelling][1], facts.factors)
    if not found:
        raise unknown(f"system of {campaign.name}", strangers[0], present)
    if strangers:
        notify(f"not in {campaign.name}, and left out: {', '.join(strangers)}. `omkg alias` joins two names")
    return found


def _tests(change: Change, campaign: Campaign, spellings: Iterable[str]) -> dict[str, tuple[str, Iri]]:
    """The campaign's name and IRI for each of the table's tests. No name means the only test, or all."""
    present = {key(name): (name, iri) for name, iri in campaign.tests.items()}
    found: dict[str, tuple[str, Iri]] = {}
    for spelling in spellings:
        if not spelling and len(campaign.tests) == 1:
            (found[spelling],) = present.values()
            continue
        name = spelling or WHOLE_TRACK
        if key(name) not in present:
            if spelling and campaign.origin == "computed":
                raise unknown(f"test of {campaign.name}", spelling, campaign.tests)
            present[key(name)] = name, put_case(change, campaign.track, TestCase(name), {})
        found[spelling] = (name, campaign.tests[name]) if name in campaign.tests else present[key(name)]
    return found
