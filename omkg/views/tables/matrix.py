"""A campaign's systems by its test cases, with the run behind each score."""

from dataclasses import dataclass

from omkg.graph.campaigns.runs import StoredRun
from omkg.model.display import text_of
from omkg.model.measure import Measure
from omkg.model.rows import sign_of
from omkg.model.table import Table
from omkg.model.track import OK
from omkg.views.results import Participant, Selection

# Beyond this, nobody reads the table; a filtered view serves better.
_MOST_SCORES = 3000


@dataclass(frozen=True)
class Score:
    # The first that gave no alignment, or else the first.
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


def score_matrix(selection: Selection, leaderboard: Table) -> Matrix | None:
    """One measure's value for each system and case. Systems stand in the order of the leaderboard."""
    held = [m for m in leaderboard.measures.values() if any(value is not None for value in leaderboard[m.id])]
    if not held or sum(len(each.tests) for each in selection.participants) > _MOST_SCORES:
        return None
    measure = next((m for m in held if m.id == "f1"), held[0])
    scores: dict[str, dict[str, Score]] = {test: {} for test in selection.cases}
    for each in selection.participants:
        troubled = {run.test_name: run for run in reversed(each.stored) if run.status != OK}
        for test in dict.fromkeys([*each.measured(measure), *troubled]):
            run = troubled.get(test) or each.first_runs[test]
            scores.setdefault(test, {})[each.system] = _score(each, measure, run)
    return Matrix(measure, leaderboard["system"], {test: row for test, row in scores.items() if row})


def _score(participant: Participant, measure: Measure, run: StoredRun) -> Score:
    value, bound = participant.total(measure, [run.test_name]), participant.bound(measure, [run.test_name])
    if value is not None and not measure.integer:
        value = float(value)
    shade = max(0, min(9, int(value * 10))) if value is not None and measure.maximum == 1 else None
    return Score(run, sign_of(bound) + text_of(value, numeric=True), shade)
