"""How matchers' time and memory grow with the size of the task."""

from omkg.formats.track.generated import read_manifest
from omkg.model.generation import SCALABILITY
from omkg.model.location import StoreLike
from omkg.model.notices import notify
from omkg.model.table import Table
from omkg.store.store import Store
from omkg.views.cube.efficiency import scaling_table
from omkg.workflows.campaigns.planning import Evaluation

_UNITS = {"runtime": "s", "peak_memory": "bytes"}


def scaling(campaign: str, *, store: StoreLike = None) -> Table:
    """Fit value = coefficient × size ** exponent, where size counts both ontologies' entities.

    >>> _ = omkg.generate(output="made", sizes=[10, 20])
    >>> _ = omkg.run("made", "sizes", ["equal-names"])
    >>> omkg.scaling("sizes")["measure"]
    ['runtime', 'peak_memory']
    """
    return scaling_table(Store.at(store).read(), campaign)


def tell_scaling(home: Store, evaluation: Evaluation) -> None:
    manifest = read_manifest(evaluation.track)
    for law in (
        scaling(evaluation.campaign.name, store=home) if manifest and manifest.series == SCALABILITY else ()
    ):
        quality = "no test of the fit" if law["r_squared"] is None else f"R² {law['r_squared']:.3f}"
        formula = f"{law['coefficient']:.3g} {_UNITS[law['measure']]} × size^{law['exponent']:.2f}"
        notify(f"{law['system']}: {law['measure']} ≈ {formula} ({law['points']} sizes, {quality})")
