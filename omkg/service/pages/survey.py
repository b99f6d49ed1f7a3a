"""An invited expert's page, and their answer."""

import threading

import flask

from omkg.measures.catalogue import meant_by
from omkg.model.errors import BusyError, OmkgError, StoreError
from omkg.service.messages import HttpReply, HttpRequest
from omkg.service.pages.questions import Criterion, form_of, read_answer
from omkg.service.rates import RateLimit
from omkg.service.rendering import page
from omkg.store.store import Store

ANSWER_BYTES = 16 * 2**10
# Answers in any minute: from one invitation, and from all.
RATES = (10, 60)
_AT_ONCE = 8


class Answering:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._rate, self._places = RateLimit(*RATES, "answers"), threading.BoundedSemaphore(_AT_ONCE)

    def reply(self, request: HttpRequest, token: str) -> HttpReply:
        """A write waits for any other writer, so only a few may hold the service's threads."""
        if not self._places.acquire(timeout=request.settings.patience):
            raise BusyError("too many experts are answering at once; try again shortly")
        try:
            return self._reply(request, token)
        finally:
            self._places.release()

    def _reply(self, request: HttpRequest, token: str) -> HttpReply:
        from omkg.workflows.ranking.invitations import OutdatedError, answer_invitation, read_invitation

        flask.request.max_content_length = ANSWER_BYTES
        invitation = read_invitation(token, store=self._store)
        criteria = {
            str(index): Criterion.of(name, next(meant_by(name, {}), None))
            for index, name in enumerate(invitation.survey.criteria)
        }
        sent, status, problem = flask.request.form.to_dict(flat=False), 200, None
        if flask.request.method == "POST":
            try:
                answer = read_answer(sent, criteria)
                self._rate.count(token)
                answer_invitation(
                    token, answer, seen=flask.request.form.get("seen", type=int), store=self._store
                )
            except StoreError:
                raise
            except OmkgError as error:
                status, problem = 409 if isinstance(error, OutdatedError) else 400, error
            invitation = read_invitation(token, store=self._store)
        # A faulty form comes back as it was sent. Any other shows what is stored.
        form = sent if status == 400 else form_of(invitation.answer, criteria) if invitation.answer else {}
        shown = {"invitation": invitation, "criteria": criteria, "form": form, "unsaved": status == 400}
        return page("survey", None, request, status=status, problem=problem, **shown)
