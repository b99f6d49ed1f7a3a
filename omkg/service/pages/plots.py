"""A plot as a picture, or as a page that offers its options."""

import base64
from typing import Any

from omkg.graph.campaigns import campaign_names
from omkg.graph.sparql.reader import Reader
from omkg.model.errors import OmkgError
from omkg.model.names import names
from omkg.service.messages import HTML, HttpReply, HttpRequest
from omkg.service.rendering import PICTURE_TYPES, page, picture_reply
from omkg.views.plots.kinds import KINDS, kind_named, render_plot
from omkg.views.results import Selection

# The options that only some kinds take.
_BY_KIND = ("measure", "cost", "by")


def plot(reader: Reader, request: HttpRequest) -> HttpReply:
    if request.one("format"):
        format_name = request.format(PICTURE_TYPES)
        name = "-".join([*request.all("campaign")[:3], request.one("kind")])
        return picture_reply(_drawn(reader, request, format_name), format_name, name)
    if request.prefers([PICTURE_TYPES["svg"], *HTML.values()]) in HTML.values():
        return _options(reader, request)
    return HttpReply(_drawn(reader, request, "svg"), PICTURE_TYPES["svg"])


def _drawn(reader: Reader, request: HttpRequest, format_name: str) -> bytes:
    options: dict[str, Any] = {
        **{name: request.one(name) or None for name in _BY_KIND},
        "where": request.all("where"),
        "systems": request.all("system"),
        "tests": request.all("test"),
        "title": request.one("title")[:200] or None,
    }
    return render_plot(reader, request.one("kind"), request.all("campaign"), format_name, **options)


def _options(reader: Reader, request: HttpRequest) -> HttpReply:
    stored, kind = list(campaign_names(reader)), kind_named(request.one("kind", next(iter(KINDS))))
    chosen = request.all("campaign") or ([] if kind == "years" else stored[:1])
    taken = (*KINDS[kind].options, *(["measure"] if KINDS[kind].takes_measure else []))
    # What was chosen for another kind comes with the form, and must not stop this one.
    asked = request.changed(
        kind=[kind], campaign=chosen, **{name: [] for name in _BY_KIND if name not in taken}
    )
    picture = problem = None
    try:
        picture = base64.b64encode(_drawn(reader, asked, "svg")).decode()
    except OmkgError as error:
        problem = error
    selection = Selection.of(reader, chosen)
    return page(
        "plot",
        reader,
        asked,
        kinds=KINDS,
        kind=kind,
        campaigns=stored,
        choices={name: values for name, values in _choices(selection).items() if name in taken},
        systems=sorted({each.system for each in selection.participants}),
        tests=selection.cases,
        ticked={name: names(request.all(name)) for name in ("system", "test")},
        picture=picture,
        problem=problem,
    )


def _choices(selection: Selection) -> dict[str, list[str]]:
    measures = selection.measures.values()
    return {
        "measure": [each.id for each in measures if each.direction != "neutral"],
        "cost": [each.id for each in measures if each.direction == "cost"],
        "by": list(selection.factors),
    }
