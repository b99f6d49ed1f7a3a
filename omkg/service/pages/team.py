"""A team's page in a challenge: the rules, the test data, uploading, and its own submissions."""

import json
from datetime import UTC, datetime
from typing import Any

import flask

from omkg.graph.campaigns import read_campaign
from omkg.graph.terms import slug
from omkg.measures.catalogue import lookup
from omkg.model import limits
from omkg.model.challenge import QuotaError, counting, shown_time
from omkg.model.errors import AccessError, BusyError, NotFoundError, OmkgError, StoreError
from omkg.model.table import Table
from omkg.service.grids import grid
from omkg.service.messages import HTML, HttpReply, HttpRequest
from omkg.service.pages.campaigns import rules_of
from omkg.service.rendering import page
from omkg.service.uploads import Uploads
from omkg.store.store import Store
from omkg.workflows.challenges.uploads import TeamState, team_state

_REFUSALS: dict[type[Exception], int] = {AccessError: 403, QuotaError: 429}


class TeamPage:
    def __init__(self, store: Store) -> None:
        self._store, self._uploads = store, Uploads(store)

    def reply(self, request: HttpRequest, token: str) -> HttpReply | flask.Response:
        state, sent = team_state(self._store, token), flask.request
        if request.one("download"):
            name = f"{slug(state.challenge.name)}-test-data.zip"
            return flask.send_file(self._uploads.test_data(state), as_attachment=True, download_name=name)
        is_page = request.prefers(["application/json", *HTML.values()]) in HTML.values()
        name, status, problem = "", 200, None
        if sent.method == "POST":
            try:
                name = self._take(state, token)
            except (BusyError, NotFoundError, StoreError):
                raise
            except OmkgError as error:
                status, problem = _REFUSALS.get(type(error), 400), str(error)
            state = team_state(self._store, token)
        if is_page:
            return self._page(request, state, name, status, problem)
        if problem:
            return HttpReply(f"{problem}\n".encode(errors="replace"), "text/plain", status)
        return HttpReply(json.dumps(_described(state) | {"sent": name or None}).encode(), "application/json")

    def _take(self, state: TeamState, token: str) -> str:
        """The id of the upload, or nothing after a pick."""
        sent = flask.request
        sent.max_content_length, sent.max_form_parts = limits.UPLOAD_BYTES, limits.UPLOAD_FILES + 1
        if picked := sent.form.get("pick"):
            self._uploads.pick(state, token, picked)
            return ""
        return self._uploads.receive(state, token, (file for _, file in sent.files.items(multi=True))).id

    def _page(
        self, request: HttpRequest, state: TeamState, sent: str, status: int, problem: str | None
    ) -> HttpReply:
        described = _described(state)
        rows = [
            {
                "submission": each["id"],
                **{key: each[key] for key in ("received", "state", "counts")},
                **each["totals"],
            }
            for each in reversed(described["submissions"])
        ]
        measures = {name: found for row in rows for name in row if (found := lookup(name))}
        with self._store.read() as reader:
            campaign = read_campaign(reader, state.challenge.name)
            return page(
                "team",
                reader,
                request,
                status=status,
                challenge=state.challenge,
                campaign=campaign,
                rules=rules_of(reader, campaign.profile),
                state=described,
                history=grid(Table.of(rows, measures=measures), pinned="submission"),
                sent=sent,
                problems=problem.splitlines() if problem else [],
                megabytes=limits.UPLOAD_BYTES // 2**20,
            )


def _described(state: TeamState) -> dict[str, Any]:
    """All that a team may know. Why scoring failed is not part of it."""
    challenge, now, counted = state.challenge, datetime.now(UTC), counting(state.uploads)
    submissions = [
        {"id": each.id, "received": shown_time(each.received), "state": each.state}
        | {"counts": each == counted, "totals": each.totals}
        for each in state.uploads
    ]
    return {
        "challenge": challenge.name,
        "team": state.team,
        "open": challenge.is_open(now),
        "left": challenge.left(state.uploads, now),
        "waiting": state.waiting,
        "submissions": submissions,
    }
