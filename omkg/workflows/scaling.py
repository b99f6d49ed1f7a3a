"""How matchers' time and memory grow with the size of the task."""

from omkg.formats.generated import read_manifest
from omkg.graph.store import Store, Where
from omkg.model.generation import SCALABILITY
from omkg.model.notices import notify
from omkg.model.table import Table
from omkg.views.efficiency import scaling_table
from omkg.workflows.recording import Entry

_UNITS = {"runtime": "s", "peak_memory": "bytes"}


def scaling(campaign: str, *, store: Where = None) -> Table:
    """Fit value = coefficient × size ** exponent, where size counts both ontologies' entities."""
    return scaling_table(Store.at(store).read(), campaign)


def tell_scaling(home: Store, entry: Entry) -> None:
    manifest = read_manifest(entry.track)
    for law in (
        scaling(entry.campaign.name, store=home) if manifest and manifest.series == SCALABILITY else ()
    ):
        quality = "no test of the fit" if law["r_squared"] is None else f"R² {law['r_squared']:.3f}"
        formula = f"{law['coefficient']:.3g} {_UNITS[law['measure']]} × size^{law['exponent']:.2f}"
        notify(f"{law['system']}: {law['measure']} ≈ {formula} ({law['points']} sizes, {quality})")
