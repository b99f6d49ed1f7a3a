"""What running matchers adds to a campaign's table: statuses, the spread of repeats, and growth with size."""

from collections import defaultdict
from dataclasses import replace
from statistics import stdev

from omkg.graph.sparql.text import Source
from omkg.model.names import Names
from omkg.model.table import Table
from omkg.statistics.scaling import fit_power_law
from omkg.views.cube.answer import answer
from omkg.views.cube.dimensions import dimension
from omkg.views.cube.summary import read_summary
from omkg.views.cube.view import View

SPREAD = ("f1", "runtime", "peak_memory")
GROWING = ("runtime", "peak_memory")


def run_view(by: Names, aggregate: str) -> View:
    view = View.of((), by, aggregate=aggregate)
    columns = {dimension(name).column for name in view.by}
    return replace(view, by=(*view.by, "status")) if "test" in columns else view


def run_table(source: Source, view: View) -> Table:
    """With repeats, a value is their mean, and a column `_sd` gives its sample standard deviation."""
    table = answer(source, view)
    if "run" in table.keys or not any(read_summary(source, name).repeated for name in view.campaigns):
        return table
    values: dict[object, list[float]] = defaultdict(list)
    for row in answer(source, replace(view, by=(*view.by, "run"))):
        for name in SPREAD:
            values[(name, *map(row.get, table.keys))] += [] if row.get(name) is None else [row[name]]

    def spread(*key: object) -> float | None:
        return stdev(map(float, values[key])) if len(values[key]) > 1 else None

    rows = (
        {**row, **{f"{name}_sd": spread(name, *map(row.get, table.keys)) for name in SPREAD}} for row in table
    )
    return replace(table, columns=(*table.columns, *(f"{name}_sd" for name in SPREAD)), rows=tuple(rows))


def scaling_table(source: Source, campaign: str) -> Table:
    """A power law for each system's time and memory, over the cases that it finished."""
    points = defaultdict(list)
    for row in answer(source, View.of(campaign, "system,test,test_size,status")):
        for name in GROWING:
            if row["status"] == "ok" and row["test_size"] and row.get(name):
                points[row["system"], name].append((row["test_size"], row[name]))
    laws = {key: law for key, found in points.items() if (law := fit_power_law(found))}
    rows = ({"system": system, "measure": name, **vars(law)} for (system, name), law in laws.items())
    return Table.of(rows, ("system", "measure", "coefficient", "exponent", "r_squared", "points"))
