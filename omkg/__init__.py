"""Evaluate ontology matching systems into a validated knowledge graph.

Each name is imported on first use, so that `import omkg` costs nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from omkg.model.version import VERSION as __version__  # noqa: F401

if TYPE_CHECKING:
    from omkg.graph.store import Store as Store
    from omkg.model.alignment import Alignment as Alignment
    from omkg.model.alignment import Correspondence as Correspondence
    from omkg.model.errors import FormatError as FormatError
    from omkg.model.errors import OmkgError as OmkgError
    from omkg.model.notices import Notice as Notice
    from omkg.model.profile import Profile as Profile
    from omkg.model.table import Table as Table
    from omkg.service.app import create_app as create_app
    from omkg.views.tables import render as render
    from omkg.workflows.compare import compare as compare
    from omkg.workflows.conflicts import conflicts as conflicts
    from omkg.workflows.conflicts import stored_conflicts as stored_conflicts
    from omkg.workflows.consensus import agreement as agreement
    from omkg.workflows.consensus import consensus as consensus
    from omkg.workflows.consensus import unique_cells as unique_cells
    from omkg.workflows.convert import convert as convert
    from omkg.workflows.curate import alias as alias
    from omkg.workflows.curate import init as init
    from omkg.workflows.curate import remove as remove
    from omkg.workflows.curate import set_access as set_access
    from omkg.workflows.demo import demo as demo
    from omkg.workflows.evaluate import evaluate as evaluate
    from omkg.workflows.exchange import export as export
    from omkg.workflows.exchange import import_rdf as import_rdf
    from omkg.workflows.exchange import validate as validate
    from omkg.workflows.explain import explain as explain
    from omkg.workflows.explain import explain_run as explain_run
    from omkg.workflows.generate import generate as generate
    from omkg.workflows.harvest import harvest as harvest
    from omkg.workflows.invitations import close_survey as close_survey
    from omkg.workflows.invitations import invite as invite
    from omkg.workflows.listing import listing as listing
    from omkg.workflows.measure import measure as measure
    from omkg.workflows.plot import plot as plot
    from omkg.workflows.publish import publish as publish
    from omkg.workflows.published import import_table as import_table
    from omkg.workflows.query import query as query
    from omkg.workflows.rank import rank as rank
    from omkg.workflows.report import report as report
    from omkg.workflows.run import run as run
    from omkg.workflows.sampling import sample as sample
    from omkg.workflows.scaling import scaling as scaling
    from omkg.workflows.score import score as score
    from omkg.workflows.surveys import answer_survey as answer_survey
    from omkg.workflows.surveys import import_survey as import_survey
    from omkg.workflows.surveys import open_survey as open_survey
    from omkg.workflows.surveys import write_survey as write_survey
    from omkg.workflows.sweep import sweep as sweep
    from omkg.workflows.tools import import_tool as import_tool
    from omkg.workflows.view import view as view
    from omkg.workflows.weights import weights as weights

_MODULES = {
    "harvest": "workflows.harvest",
    "publish": "workflows.publish",
    "close_survey": "workflows.invitations",
    "invite": "workflows.invitations",
    "create_app": "service.app",
    "sweep": "workflows.sweep",
    "sample": "workflows.sampling",
    "stored_conflicts": "workflows.conflicts",
    "conflicts": "workflows.conflicts",
    "unique_cells": "workflows.consensus",
    "consensus": "workflows.consensus",
    "agreement": "workflows.consensus",
    "import_table": "workflows.published",
    "rank": "workflows.rank",
    "answer_survey": "workflows.surveys",
    "import_survey": "workflows.surveys",
    "open_survey": "workflows.surveys",
    "write_survey": "workflows.surveys",
    "weights": "workflows.weights",
    "query": "workflows.query",
    "listing": "workflows.listing",
    "init": "workflows.curate",
    "remove": "workflows.curate",
    "set_access": "workflows.curate",
    "alias": "workflows.curate",
    "export": "workflows.exchange",
    "import_rdf": "workflows.exchange",
    "validate": "workflows.exchange",
    "Alignment": "model.alignment",
    "Correspondence": "model.alignment",
    "FormatError": "model.errors",
    "Notice": "model.notices",
    "OmkgError": "model.errors",
    "Profile": "model.profile",
    "Store": "graph.store",
    "Table": "model.table",
    "compare": "workflows.compare",
    "convert": "workflows.convert",
    "demo": "workflows.demo",
    "evaluate": "workflows.evaluate",
    "explain": "workflows.explain",
    "explain_run": "workflows.explain",
    "generate": "workflows.generate",
    "import_tool": "workflows.tools",
    "measure": "workflows.measure",
    "plot": "workflows.plot",
    "report": "workflows.report",
    "render": "views.tables",
    "run": "workflows.run",
    "scaling": "workflows.scaling",
    "score": "workflows.score",
    "view": "workflows.view",
}
__all__ = list(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'omkg' has no attribute {name!r}")
    return getattr(import_module(f"omkg.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
