"""Two systems side by side, and whether their difference is significant."""

import warnings

from omkg.graph.campaigns.runs import run_iri
from omkg.graph.sparql.reader import Reader
from omkg.model.errors import OmkgError
from omkg.model.measure import Measure
from omkg.model.names import check_choice
from omkg.model.notices import Notice
from omkg.model.rows import Row
from omkg.model.table import Table
from omkg.service.grids import Links, PageTable, grid
from omkg.service.messages import HttpReply, HttpRequest
from omkg.service.rendering import TABLE_TYPES, page, table_reply
from omkg.views.comparison.cases import cases_table
from omkg.views.comparison.stored import one_system, within
from omkg.views.cube.answer import answer
from omkg.views.cube.conditions import Condition
from omkg.views.cube.view import View
from omkg.views.resources.blindness import has_blind_cases
from omkg.views.results import Selection

_TESTS = {"wilcoxon": "Wilcoxon's signed-rank test", "mid-p": "McNemar's mid-p test"}


def compare(reader: Reader, request: HttpRequest) -> HttpReply:
    selection = Selection.of(reader, [request.one("campaign")])
    (campaign,) = selection.campaigns
    a, b = (one_system(selection, campaign.name, request.one(side)).system for side in "ab")
    measure = selection.measure(request.one("measure") or None)
    cases = cases_table(reader, campaign.name, a, b, measure, request.one("order", "test"))
    format_name, shown = request.format(TABLE_TYPES), request.one("show", "pairs")
    check_choice("table", shown, ("pairs", "tests"))
    if format_name != "html":
        table = cases if shown == "tests" else _tested(reader, campaign.name, (a, b), measure)
        return table_reply(table, format_name, f"{a}-{b}")
    tested, problem = Table((), ()), None
    with warnings.catch_warnings(record=True, action="always", category=Notice) as remarks:
        try:
            tested = _tested(reader, campaign.name, (a, b), measure)
        except OmkgError as error:
            problem = error
    totals = answer(reader, View((campaign.name,), where=(Condition.of("system", a, b),)))
    systems = {each.system: each.stored[0].system for each in selection.participants}
    return page(
        "compare",
        reader,
        request,
        campaign=campaign,
        blind=has_blind_cases(reader, campaign.iri),
        a=a,
        b=b,
        systems=sorted(systems),
        measures=[name for name, each in totals.measures.items() if each.direction != "neutral"],
        measure=measure,
        totals=grid(totals, {"system": lambda row: systems[row["system"]]}),
        cases=_by_case(cases, selection, a, b, request),
        tested=next(iter(tested), None),
        verdict=_verdict(tested[0]) if tested.rows else None,
        disagrees=bool(tested.rows) and _disagrees(tested[0], measure),
        remarks=[remark.message for remark in remarks or ()],
        problem=problem,
    )


def _tested(reader: Reader, campaign: str, systems: tuple[str, str], measure: Measure) -> Table:
    from omkg.views.comparison.differences import pairs_table
    from omkg.views.comparison.pairs import Procedure

    return pairs_table(within(reader, campaign, systems, measure.id), Procedure())


def _by_case(cases: Table, selection: Selection, a: str, b: str, request: HttpRequest) -> PageTable:
    (campaign,) = selection.campaigns

    def run_of(system: str, test: str) -> str | None:
        iri = run_iri(campaign.iri, system, test)
        return iri if selection.reader.has(iri) else None

    links: Links = {
        "test": lambda row: campaign.tests.get(row["test"]),
        "a_value": lambda row: run_of(a, row["test"]),
        "b_value": lambda row: run_of(b, row["test"]),
    }
    titles = {"a_value": a, "b_value": b, "change": f"{b} minus {a}"}
    return grid(cases, links, request, titles=titles, leading="change")


def _verdict(row: Row) -> str:
    if row.get("p") is None:
        return "These results allow no test of significance."
    evidence = f"(p = {row['p']:.2g}, by {_TESTS[row['method']]})"
    if row.get("winner"):
        return f"{row['winner']} is significantly better {evidence}."
    return f"The difference could be chance {evidence}."


def _disagrees(row: Row, measure: Measure) -> bool:
    """Whether one system wins more often and the other has the better total."""
    return (
        row.get("a_wins") is not None and (row["b_wins"] - row["a_wins"]) * measure.sign * row["change"] < 0
    )
