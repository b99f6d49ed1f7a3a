"""Filling a store from the built-in data."""

import shutil
from pathlib import Path

from omkg.formats.files import built_in
from omkg.model.location import StoreLike
from omkg.model.table import Table
from omkg.workflows.campaigns.evaluate import evaluate
from omkg.workflows.campaigns.literature import load_literature
from omkg.workflows.running.tools import import_catalogue

CAMPAIGN = "demo"


def demo(*, files: str | Path | None = None, store: StoreLike = None) -> Table:
    """Evaluate the made-up track and load the published results. With `files`, copy the track there too.

    >>> omkg.demo()[0]["system"]
    'Eager'
    """
    data = built_in("ontology") / "demo"
    if files:
        shutil.copytree(data, files, dirs_exist_ok=True, copy_function=_copy_if_absent)
    load_literature(store)
    import_catalogue(store)
    return evaluate(
        data / "libraries",
        data / "results",
        CAMPAIGN,
        measures="recall_plus",
        description="Four made-up systems on a made-up track of three small ontologies about libraries.",
        store=store,
    )


def _copy_if_absent(source: str, destination: str) -> None:
    if not Path(destination).exists():
        shutil.copyfile(source, destination)
