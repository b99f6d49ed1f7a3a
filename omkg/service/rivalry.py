"""Two systems side by side, and whether their difference is significant."""

import warnings

from omkg.graph.campaigns import read_campaign
from omkg.graph.reader import Reader
from omkg.graph.runs import read_runs
from omkg.model.errors import OmkgError
from omkg.model.notices import Notice
from omkg.model.table import Row, Table
from omkg.service.exchange import Reply, Visit
from omkg.service.grids import grid
from omkg.service.rendering import TABLE_TYPES, page, table_reply
from omkg.views.cube import answer, pivoted
from omkg.views.view import Condition, View


def compare(reader: Reader, visit: Visit) -> Reply:
    from omkg.views.rivals import compare_systems

    campaign, a, b = read_campaign(reader, visit.one("campaign")), visit.one("a"), visit.one("b")
    both = (Condition("system", "=", (a, b)),)
    totals = answer(reader, View((campaign.name,), where=both))
    measures = [name for name, each in totals.measures.items() if each.direction != "neutral"]
    measure = visit.one("measure", "f1" if "f1" in measures or not measures else measures[0])
    format_name = visit.format(TABLE_TYPES)
    if format_name != "html":
        return table_reply(
            compare_systems(reader, campaign.name, a, b, measures=measure), format_name, f"{a}-{b}"
        )
    tested, problem = Table((), ()), None
    with warnings.catch_warnings(record=True, action="always", category=Notice) as remarks:
        try:
            tested = compare_systems(reader, campaign.name, a, b, measures=measure)
        except OmkgError as error:
            problem = error
    return page(
        "compare",
        reader,
        visit,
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


def _verdict(row: Row) -> str:
    if row.get("p") is None:
        return "These results allow no test of significance."
    evidence = f"(p = {row['p']:.2g}, by {row['method'].capitalize()})"
    if row.get("winner"):
        return f"{row['winner']} is significantly better {evidence}."
    return f"The difference could be chance {evidence}."
