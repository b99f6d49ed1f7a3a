"""Which factor matters: each level's mean effect on a measure."""

from collections.abc import Sequence

from omkg.measures.aggregation import value_of
from omkg.model.measure import Measure
from omkg.model.rows import Row
from omkg.model.table import Table
from omkg.statistics.effects import main_effects
from omkg.views.comparison.levels import LevelResults, levels_of
from omkg.views.results import NoDataError, Selection

_COLUMNS = ("measure", "factor", "level", "mean", "effect", "low", "high", "pairs")


def effects_table(
    selection: Selection, measures: Sequence[Measure], factors: Sequence[str] = (), alpha: float = 0.05
) -> tuple[Table, list[str]]:
    """The factor whose levels lie farthest apart comes first. Also gives remarks on what was left out."""
    varying = [name for name, factor in selection.factors.items() if len(factor.levels) > 1]
    if not (chosen := list(map(selection.factor, factors)) or varying):
        raise NoDataError(f"no factor varies between the systems of {selection.title}")
    rows: list[Row] = []
    remarks: list[str] = []
    for measure in measures:
        groups = []
        for factor in chosen:
            try:
                levels, said = levels_of(selection, factor, [measure])
            except NoDataError as error:
                if factors or len(chosen) == 1:
                    raise
                remarks.append(str(error))
            else:
                groups.append(_rows(levels, factor, measure, alpha))
                remarks += said
        groups.sort(key=lambda group: -abs(group[0]["effect"] - group[-1]["effect"]))
        rows += [row for group in groups for row in group]
    if not rows:
        raise NoDataError("; ".join(dict.fromkeys(remarks)))
    return Table.of(rows, _COLUMNS, keys=_COLUMNS[:3]), list(dict.fromkeys(remarks))


def _rows(levels: Sequence[LevelResults], factor: str, measure: Measure, alpha: float) -> list[Row]:
    values = _paired_values(levels, measure)
    rows: list[Row] = [
        {
            "measure": measure.id,
            "factor": factor,
            "level": level.name,
            **effect._asdict(),
            "pairs": len(values[0]),
        }
        for level, effect in zip(levels, main_effects(values, alpha), strict=True)
    ]
    return sorted(rows, key=lambda row: row["effect"], reverse=measure.direction != "cost")


def _paired_values(levels: Sequence[LevelResults], measure: Measure) -> list[list[float]]:
    """A setting's repeats are averaged, since they say nothing of other settings; unless there is only one."""
    settings = list(levels[0].trials)
    if len(settings) == 1:
        repeats = [
            [value_of(measure, case) for (case,) in level.observations(measure) if case] for level in levels
        ]
        if len(set(map(len, repeats))) == 1:
            return repeats
    return [[level.score(measure, [setting]) for setting in settings] for level in levels]
