"""The effects of an experiment's factors."""

from omkg.measures.catalogue import MeasureChoice, measure_names
from omkg.model.location import StoreLike
from omkg.model.names import Names, names
from omkg.model.notices import notify
from omkg.model.table import Table
from omkg.store.store import Store
from omkg.views.comparison.effects import effects_table
from omkg.views.comparison.pairs import Procedure
from omkg.views.cube.conditions import Conditions
from omkg.views.results import Selection


def effects(
    campaign: str,
    measures: MeasureChoice = (),
    *,
    by: Names = (),
    where: Conditions = (),
    tests: Names = (),
    alpha: float = 0.05,
    store: StoreLike = None,
) -> Table:
    """Each level's mean effect on a measure, paired over the other factors and the test cases, with an interval.

    `by` names the factors; by default, all that vary. `where` chooses systems, as in "model!=tiny".

    >>> for size, name in (("small", "Literal"), ("large", "Eager")):
    ...     _ = omkg.evaluate("demo/libraries", sorted(Path("demo/results").glob(f"{name}-*")), "sizes",
    ...                       system="Mine", factors={"model": size})
    >>> omkg.effects("sizes", "recall")["level"]
    ['large', 'small']
    """
    with Store.at(store).read() as reader:
        selection = Selection.of(reader, [campaign], tests=tests).where(where)
        chosen = [selection.measure(name) for name in measure_names(measures) or [None]]
        table, remarks = effects_table(selection, chosen, names(by), Procedure(alpha=alpha).alpha)
    for remark in remarks:
        notify(remark)
    return table
