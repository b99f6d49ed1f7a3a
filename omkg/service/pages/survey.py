"""An invited expert's answer: the only write that the service accepts, and its only look at private data."""

import threading
import time
from collections import deque

import flask
from werkzeug.exceptions import TooManyRequests

from omkg.model.errors import BusyError, OmkgError, StoreError
from omkg.service.messages import HttpReply, HttpRequest
from omkg.service.pages.questions import comparisons
from omkg.service.rendering import page
from omkg.store.store import Store

ANSWER_BYTES = 16 * 2**10
# Answers in any minute: from one invitation, and from all.
RATES = (10, 60)
_AT_ONCE = 8


class Answering:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._recent: deque[tuple[float, str]] = deque()
        self._lock, self._places = threading.Lock(), threading.BoundedSemaphore(_AT_ONCE)

    def reply(self, request: HttpRequest, token: str) -> HttpReply:
        """A write waits for any other writer, so only a few may hold the service's threads."""
        if not self._places.acquire(timeout=request.settings.patience):
            raise BusyError("too many experts are answering at once; try again shortly")
        try:
            return self._reply(request, token)
        finally:
            self._places.release()

    def _reply(self, request: HttpRequest, token: str) -> HttpReply:
        from omkg.workflows.ranking.invitations import answer_invitation, read_invitation

        flask.request.max_content_length = ANSWER_BYTES
        invitation, problem = read_invitation(token, store=self._store), None
        criteria = invitation.survey.criteria
        keys = [str(index) for index in range(len(criteria))]
        form = flask.request.form.to_dict(flat=False)
        if flask.request.method == "POST":
            try:
                given = comparisons(form, criteria, keys)
                self._count(token)
                answer_invitation(token, given, store=self._store)
                invitation = read_invitation(token, store=self._store)
            except StoreError:
                raise
            except OmkgError as error:
                problem = error
        elif invitation.answer:
            over, under = invitation.answer.best_to_other, invitation.answer.other_to_worst
            pairs = list(zip(over, under, keys, strict=True))
            best = min(pairs, key=lambda pair: (pair[0], -pair[1]))[2]
            worst = min((pair for pair in pairs if pair[2] != best), key=lambda pair: (pair[1], -pair[0]))[2]
            form = {"best": [best], "worst": [worst]}
            form |= {f"over_{key}": [str(value)] for value, _, key in pairs}
            form |= {f"under_{key}": [str(value)] for _, value, key in pairs}
        shown = {"invitation": invitation, "criteria": dict(zip(keys, criteria, strict=True)), "form": form}
        return page("survey", None, request, status=400 if problem else 200, problem=problem, **shown)

    def _count(self, token: str) -> None:
        with self._lock:
            while self._recent and self._recent[0][0] < time.monotonic() - 60:
                self._recent.popleft()
            if sum(other == token for _, other in self._recent) >= RATES[0] or len(self._recent) >= RATES[1]:
                raise TooManyRequests(
                    "Too many answers in one minute. Wait a little, and send it again.", retry_after=60
                )
            self._recent.append((time.monotonic(), token))
