"""The page of a campaign."""

from dataclasses import replace
from typing import Any

from omkg.formats.config.profiles import to_statements
from omkg.graph.campaigns import on_same_data
from omkg.graph.campaigns.challenges import find_challenge
from omkg.graph.sparql.library import named_query
from omkg.graph.sparql.reader import Reader
from omkg.graph.terms import Iri
from omkg.model.profile import Profile
from omkg.service.grids import grid
from omkg.service.messages import HttpReply, HttpRequest
from omkg.service.rendering import page
from omkg.views.cube.answer import answer
from omkg.views.cube.view import View
from omkg.views.plots.kinds import KINDS, possible_plots
from omkg.views.resources.blindness import has_blind_cases
from omkg.views.resources.leaders import leads, on_fewer_cases
from omkg.views.resources.totals import submitting_teams, totals_board
from omkg.views.results import Selection
from omkg.views.tables.matrix import score_matrix

_ORIGINS = """SELECT DISTINCT ?cube ?origin {
    ?dataset dcterms:isPartOf $campaign ; omkg:byKind false ; rdfs:label ?cube ; omkg:origin ?origin
} ORDER BY ?origin ?cube"""


def campaign(reader: Reader, request: HttpRequest, iri: Iri) -> HttpReply:
    selection = Selection.of(reader, [reader.value(iri, "rdfs:label")])
    (stored,) = selection.campaigns
    systems = {each.system: each.stored[0].system for each in selection.participants}
    challenge = find_challenge(reader, stored.name)
    only_totals = challenge is not None and not systems
    if challenge and only_totals:
        board = totals_board(reader, stored, challenge.later)
    else:
        board = answer(reader, replace(View.of(stored.name, order=request.all("order")), spreads=True))
    plots = possible_plots(selection) if board.rows and systems else []
    rankings = reader.select(named_query("rankings").bound({"campaign": stored.name}))
    others = [each for each in leads(reader, stored.track) if each.campaign.iri != iri]
    return page(
        "campaign",
        reader,
        request,
        campaign=stored,
        track=reader.value(stored.track, "rdfs:label"),
        siblings=[each for each in others if each.campaign.year == stored.year],
        harvest=reader.value(iri, "omkg:harvestedFrom"),
        blind=has_blind_cases(reader, iri),
        systems=sorted(systems),
        repeated=any(summary.repeated for summary in selection.summaries),
        board=grid(
            board, {"system": lambda row: systems.get(row["system"])}, None if only_totals else request
        ),
        matrix=None if only_totals else score_matrix(selection, board),
        fewer_cases=on_fewer_cases(reader, iri),
        challenge=challenge,
        only_totals=only_totals,
        submitted=submitting_teams(reader, stored),
        plots={kind: KINDS[kind].title for kind in plots},
        plot=request.one("plot") if request.one("plot") in plots else next(iter(plots), None),
        rules=rules_of(reader, stored.profile),
        origins=reader.select(_ORIGINS, campaign=iri),
        rankings=grid(rankings),
        alike=on_same_data(reader, stored.name),
    )


def rules_of(reader: Reader, profile: Profile | None) -> list[dict[str, Any]]:
    """The rules that are on, or that differ from the default profile's."""
    usual = to_statements(Profile())
    return [
        {
            "iri": rule,
            "label": reader.value(rule, "rdfs:label"),
            "value": value,
            "usual": value == usual[rule],
        }
        for rule, value in (to_statements(profile) if profile else {}).items()
        if value != usual[rule] or value
    ]
