"""Two systems side by side, and whether their difference is significant."""

import warnings

from omkg.graph.campaigns import read_campaign
from omkg.graph.campaigns.runs import read_runs
from omkg.graph.sparql.reader import Reader
from omkg.model.errors import OmkgError
from omkg.model.notices import Notice
from omkg.model.rows import Row
from omkg.model.table import Table
from omkg.service.grids import grid
from omkg.service.messages import HttpReply, HttpRequest
from omkg.service.rendering import TABLE_TYPES, page, table_reply
from omkg.views.cube.answer import answer
from omkg.views.cube.conditions import Condition
from omkg.views.cube.pivot import pivoted
from omkg.views.cube.view import View


def compare(reader: Reader, request: HttpRequest) -> HttpReply:

    campaign, a, b = read_campaign(reader, request.one("campaign")), request.one("a"), request.one("b")
    both = (Condition.of("system", a, b),)
    totals = answer(reader, View((campaign.name,), where=both))
    measures = [name for name, each in totals.measures.items() if each.direction != "neutral"]
    measure = request.one("measure", "f1" if "f1" in measures or not measures else measures[0])
    format_name = request.format(TABLE_TYPES)
    if format_name != "html":
        return table_reply(_tested(reader, campaign.name, (a, b), measure), format_name, f"{a}-{b}")
    tested, problem = Table((), ()), None
    with warnings.catch_warnings(record=True, action="always", category=Notice) as remarks:
        try:
            tested = _tested(reader, campaign.name, (a, b), measure)
        except OmkgError as error:
            problem = error
    return page(
        "compare",
        reader,
        request,
        campaign=campaign,
        a=a,
        b=b,
        systems=sorted({run.system_name for run in read_runs(reader, campaign)}),
        measures=measures,
        measure=measure,
        totals=grid(totals),
        cases=grid(pivoted(reader, View((campaign.name,), ("test",), (measure,), both), ["system"])),
        tested=next(iter(tested), None),
        verdict=_verdict(tested[0]) if tested.rows else None,
        remarks=[remark.message for remark in remarks or ()],
        problem=problem,
    )


def _tested(reader: Reader, campaign: str, systems: tuple[str, str], measure: str) -> Table:
    from omkg.views.comparison.differences import pairs_table
    from omkg.views.comparison.pairs import Procedure
    from omkg.views.comparison.stored import within

    return pairs_table(within(reader, campaign, systems, measure), Procedure())


def _verdict(row: Row) -> str:
    if row.get("p") is None:
        return "These results allow no test of significance."
    evidence = f"(p = {row['p']:.2g}, by {row['method'].capitalize()})"
    if row.get("winner"):
        return f"{row['winner']} is significantly better {evidence}."
    return f"The difference could be chance {evidence}."
