"""A campaign's systems by its test cases, with the run behind each score."""

from collections.abc import Sequence
from dataclasses import dataclass

from omkg.graph.campaigns import Campaign
from omkg.graph.campaigns.runs import StoredRun
from omkg.graph.sparql.text import Source
from omkg.model.display import text_of
from omkg.model.measure import Measure
from omkg.model.rows import bound_in, sign_of
from omkg.model.table import Table
from omkg.views.cube.answer import answer
from omkg.views.cube.view import View

# Beyond this, nobody reads the table; a filtered view serves better.
_MOST_SCORES = 3000


@dataclass(frozen=True)
class Score:
    run: StoredRun
    text: str
    # From 0 to 9, for a measure that runs from 0 to 1.
    shade: int | None


@dataclass(frozen=True)
class Matrix:
    measure: Measure
    systems: list[str]
    # By test case, then by system.
    scores: dict[str, dict[str, Score]]


def score_matrix(
    source: Source, campaign: Campaign, runs: Sequence[StoredRun], board: Table
) -> Matrix | None:
    """Systems stand in the order of the leaderboard."""
    held = [m for m in board.measures.values() if any(value is not None for value in board.column(m.id))]
    first = {run.key[:2]: run for run in reversed(runs)}
    if not held or len(first) > _MOST_SCORES:
        return None
    measure = next((m for m in held if m.id == "f1"), held[0])
    scores: dict[str, dict[str, Score]] = {test: {} for test in campaign.tests}
    for row in answer(source, View((campaign.name,), ("system", "test"), (measure.id,))):
        value, run = row[measure.id], first[row["system"], row["test"]]
        text = sign_of(bound_in(row, measure.id)) + text_of(value, numeric=True)
        shade = max(0, min(9, int(value * 10))) if value is not None and measure.maximum == 1 else None
        scores[row["test"]][row["system"]] = Score(run, text, shade)
    return Matrix(measure, board.column("system"), {test: row for test, row in scores.items() if row})
