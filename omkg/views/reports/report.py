"""A campaign's report, in the form of OAEI's result pages."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from omkg.graph.campaigns import read_campaign
from omkg.graph.sparql.reader import Reader
from omkg.measures.catalogue import MEASURES
from omkg.model.display import printable
from omkg.model.errors import OmkgError
from omkg.model.measure import Measure
from omkg.model.notices import plural
from omkg.model.rows import BOUND_SUFFIX, bound_in
from omkg.model.table import Table
from omkg.model.track import OK
from omkg.views.comparison.differences import pairs_table
from omkg.views.comparison.pairs import Procedure
from omkg.views.comparison.stored import all_pairs
from omkg.views.cube.answer import answer
from omkg.views.cube.view import View
from omkg.views.plots.canvas import caption
from omkg.views.plots.kinds import draw_selection, possible_plots
from omkg.views.plots.notes import marked
from omkg.views.plots.sweeps import read_sweeps
from omkg.views.reports.document import Block, Drawing, Grid, Paragraph, Report, Section
from omkg.views.reports.notes import inputs, rankings
from omkg.views.resources.totals import submitting_teams
from omkg.views.results import NoDataError, Participant, Selection

THRESHOLDS = (0.2, 0.5, 0.7)
_SCORES = {"precision": "P", "recall": "R", "f1": "F1"}
_HEADINGS = {"size": "Size", "tp": "TP", "fp": "FP", "fn": "FN"}
_TALLIES = {"missing": "Missing", "failed": "Failed", "unreadable": "Unreadable"}
_KINDS = {"class": "Classes", "property": "Properties", "instance": "Instances"}
_AVERAGES = {
    "micro": "micro-averages over the test cases (OAEI's H-mean)",
    "macro": "macro-averages: the means of the test cases' values",
}
# With fewer cases, Wilcoxon's test cannot reach the 5% level.
_ENOUGH_CASES = 6
_MOST_TESTED = 40

# Each system's row of a view, under the heading of each group of columns.
GroupedRows = Mapping[str, Mapping[str, Mapping[str, Any]]]


def build_report(
    reader: Reader, campaign: str, *, thresholds: Sequence[float] = THRESHOLDS, private: bool = False
) -> Report:
    """From all that this reader sees. `private` only labels the report as showing what is not public."""
    selection = Selection.of(reader, [campaign])
    if not selection.participants and (teams := submitting_teams(reader, read_campaign(reader, campaign))):
        raise NoDataError(
            f"of {campaign}, only the totals of {plural(len(teams), 'team')} are public until its release; "
            "`include_private=True` reports on all"
        )
    if not selection.participants:
        raise NoDataError(f"{campaign} has no results{'' if private else ' that are public'}")
    table = answer(reader, View((campaign,), spreads=True))
    by_name = {participant.system: participant for participant in selection.participants}
    participants = [by_name[name] for name in dict.fromkeys([*table.column("system"), *by_name])]
    results, published = _results(table, by_name), selection.campaigns[0].origin == "published"
    plots = set(possible_plots(selection))

    def plot(kind: str, said: str) -> list[Block]:
        if kind not in plots:
            return []
        try:
            picture = draw_selection(selection, kind, None)
        except NoDataError as error:
            return [Paragraph(f"{said} Not drawn: {error}.")]
        return [Drawing(kind, " ".join([said, *picture.notes]), picture.render)]

    sections = {
        "Results": [
            results.trimmed() if published else results,
            *plot("triangle", "The precision/recall triangle."),
        ],
        "By test group": _by_group(selection, participants),
        "By kind of entity": _by_kind(selection, participants),
        "By test case": plot("heatmap", "Each system on each test case."),
        "Thresholds": [
            *(_thresholds(selection, participants, thresholds) if "threshold" in plots else ()),
            *plot("threshold", "F1 against the confidence threshold."),
            *plot("precision-recall", "Precision/recall curves."),
        ],
        "Significance": [*_significance(selection), *plot("critical-difference", "Critical differences.")],
        "Run time": [
            *plot("runtime", "Quality against run time."),
            *plot("scaling", "Run time against size."),
        ],
        "Ranking": rankings(reader, selection.campaigns[0]),
        "Missing results": _absent(participants),
        "Rules and inputs": inputs(reader, selection.campaigns[0]),
    }
    filled = [Section(title, blocks) for title, blocks in sections.items() if blocks]
    return Report(f"Results of {campaign}", list(_lead(selection, private)), filled)


def _lead(selection: Selection, private: bool) -> Iterator[Paragraph]:
    (campaign,), about = selection.campaigns, selection.summaries[0].metadata
    cases = "" if campaign.origin == "published" else f", with {plural(len(campaign.tests), 'test case')}"
    said = f"{plural(len(selection.participants), 'system')} on the track {about['track']}{cases}."
    yield Paragraph(" ".join(filter(None, (said, campaign.description))))
    if teams := submitting_teams(selection.reader, campaign):
        yield Paragraph(
            f"Submitted by their teams, and not run by the organiser: {', '.join(map(printable, teams))}."
        )
    if private:
        yield Paragraph("This report was made from private data too. Check it before you publish it.", True)
    if campaign.origin == "published":
        source = f" Source: {campaign.citation.rstrip('.')}." if campaign.citation else ""
        yield Paragraph(f"These are published figures, which omkg did not compute.{source}", True)
    elif selection.readable().participants and not selection.has_cells():
        yield Paragraph(
            "This campaign is blind, or came without its cells. The report has its scores but nothing "
            "drawn from cells: no curves, threshold tables or McNemar tests.",
            True,
        )


def _name(participant: Participant) -> str:
    return printable(participant.system) + marked(participant) + ("‡" if participant.unreadable else "")


def _results(table: Table, participants: Mapping[str, Participant]) -> Grid:
    rows = tuple({**row, "system": _name(participants[row["system"]])} for row in table)
    headings = {name: _HEADINGS.get(name) or caption(measure) for name, measure in table.measures.items()}
    everyone = participants.values()
    legend = {
        f"Precision, recall and F1 are {_AVERAGES[next(iter(everyone)).headline]}.": (
            "tp" in headings and any(len(each.tests) > 1 for each in everyone)
        ),
        "Repeated runs are given as mean ± standard deviation.": any(
            len(each.repeats) > 1 for each in everyone
        ),
        "The best value of each measure is bold.": True,
        "≥, ≤ and ≈ mark a value that is only a bound.": any(
            bound_in(row, name) for row in table for name in headings
        ),
        "– stands for no value.": any(row[name] is None for row in table for name in headings),
        "† Missing or failed results count as empty alignments.": any(each.absent for each in everyone),
        "‡ Unreadable results are not in these totals, which therefore do not compare with the others.": any(
            each.unreadable for each in everyone
        ),
    }
    named = Table(table.columns, rows, table.measures, keys=table.keys)
    return Grid.of(
        " ".join(sentence for sentence, holds in legend.items() if holds),
        named,
        {"system": "System", **headings, **_TALLIES},
    )


def _grouped(
    said: str, participants: Sequence[Participant], scores: GroupedRows, columns: Mapping[str, str] = _SCORES
) -> Grid:
    """The systems down the side, and the same few measures under each group's heading."""
    headings: dict[str, str | tuple[str, str]] = {"system": "System"}
    measures: dict[str, Measure] = {}
    rows: list[dict[str, Any]] = [
        {"system": _name(participant), "unreadable": len(participant.unreadable)}
        for participant in participants
    ]
    for index, (group, by_system) in enumerate(scores.items()):
        for name, heading in columns.items():
            headings[key := f"{name} {index}"] = (group, heading)
            measures |= {key: MEASURES[name]} if name in MEASURES else {}
            for row, participant in zip(rows, participants, strict=True):
                values = by_system.get(participant.system, {})
                row |= {key + suffix: values.get(name + suffix) for suffix in ("", BOUND_SUFFIX)}
    return Grid.of(said, Table.of(rows, measures=measures), headings)


def _split(selection: Selection, by: str) -> dict[Any, dict[str, Mapping[str, Any]]]:
    scores: dict[Any, dict[str, Mapping[str, Any]]] = {}
    for participant, row in selection.rows(list(_SCORES), [by]) if selection.holds(*_SCORES) else ():
        scores.setdefault(row[by], {})[participant.system] = row
    return scores


def _by_group(selection: Selection, participants: Sequence[Participant]) -> list[Block]:
    scores = _split(selection, "group")
    if len(scores) < 2:
        return []
    named = {
        printable(group or "Other"): scores[group] for group in sorted(scores, key=lambda g: (g is None, g))
    }
    overall = "H-mean" if selection.campaigns[0].headline == "micro" else "Mean"
    named[overall] = {participant.system: row for participant, row in selection.rows(list(_SCORES))}
    return [
        _grouped(
            "Precision (P), recall (R) and F1 in each group of tests, and over all.", participants, named
        )
    ]


def _by_kind(selection: Selection, participants: Sequence[Participant]) -> list[Block]:
    scores = _split(selection, "kind")
    kinds = {title: scores[kind] for kind, title in _KINDS.items() if kind in scores}
    # A kind that nobody got right is one that the reference lacks.
    kinds = {title: rows for title, rows in kinds.items() if any(row["recall"] for row in rows.values())}
    if len(kinds) < 2:
        return []
    return [_grouped("Precision (P), recall (R) and F1 by kind of entity.", participants, kinds)]


def _thresholds(
    selection: Selection, participants: Sequence[Participant], thresholds: Sequence[float]
) -> list[Block]:
    sweeps = {sweep.participant.system: sweep for sweep in read_sweeps(selection.readable())}
    fixed = {
        f"t = {threshold:g}": {name: sweep.at([threshold])[0]._asdict() for name, sweep in sweeps.items()}
        for threshold in thresholds
    }
    best = {
        name: sweep.best._asdict() | ({} if sweep.graded else {"threshold": "*"})
        for name, sweep in sweeps.items()
    }
    first = (
        " Of repeated runs, the first counts." if any(len(each.repeats) > 1 for each in participants) else ""
    )
    return [
        _grouped(
            f"Scores of the cells whose confidence is at least t, over all the cases.{first}",
            participants,
            fixed,
        ),
        _grouped(
            "Scores at the one threshold that gives each system its best F1. It is chosen on the "
            "reference, so these scores flatter. * The system gives all its cells the same confidence.",
            participants,
            {"": best},
            {"threshold": "Threshold", "precision": "Precision", "recall": "Recall", "f1": "F1"},
        ),
    ]


def _significance(selection: Selection) -> list[Block]:
    if not selection.holds("f1") or not 2 <= len(selection.participants) <= _MOST_TESTED:
        return []
    try:
        compared = all_pairs(selection, [MEASURES["f1"]])
    except OmkgError as error:
        return [] if selection.campaigns[0].origin == "published" else [Paragraph(f"Not tested: {error}.")]
    if len(compared.tests) >= _ENOUGH_CASES:
        method, test = (
            "wilcoxon",
            f"Wilcoxon's signed-rank test of F1 on the {len(compared.tests)} test cases",
        )
    elif compared.has_cells:
        method, test = "mid-p", "McNemar's mid-p test of the wrong and missed cells"
    else:
        return []
    beaten: dict[str, list[str]] = {side.name: [] for side in compared.systems}
    for row in pairs_table(compared, Procedure(method), changes=False):
        if row["winner"]:
            beaten[row["winner"]].append(printable(row["b"] if row["winner"] == row["a"] else row["a"]))
    participants = {participant.system: participant for participant in selection.participants}
    rows = (
        {"system": _name(participants[name]), "beats": ", ".join(others) or "–"}
        for name, others in beaten.items()
    )
    said = " ".join([f"{test}, at α = 0.05 with Holm's correction.", *(f"{r}." for r in compared.remarks)])
    return [Grid.of(said, Table.of(rows), {"system": "System", "beats": "Is significantly better than"})]


def _absent(participants: Sequence[Participant]) -> list[Block]:
    tests: dict[tuple[str, str], dict[str, None]] = {}
    for participant in participants:
        for run in participant.stored:
            if run.status != OK:
                tests.setdefault((printable(participant.system), run.status.replace("_", " ")), {})[
                    run.test_name
                ] = None
    rows = [
        {"system": system, "status": status, "tests": ", ".join(map(printable, names))}
        for (system, status), names in tests.items()
    ]
    headings = {"system": "System", "status": "Status", "tests": "Test cases"}
    return (
        [Grid.of("Runs that gave no alignment that could be scored.", Table.of(rows), headings)]
        if rows
        else []
    )
