"""Stored rankings and comparisons, worked out again when their inputs are no longer the same."""

from collections.abc import Callable
from functools import cache, partial

from omkg.graph.access import is_marked
from omkg.graph.change import Change
from omkg.graph.copying import restate
from omkg.graph.database.draft import MADE_IN_PUBLIC, DraftGeneration
from omkg.graph.interpretations.requests import StoredRequest, read_requests
from omkg.graph.preferences.surveys import read_survey
from omkg.graph.sparql.reader import OPERATOR, Reader
from omkg.graph.terms import node
from omkg.model.errors import OmkgError
from omkg.model.notices import notify
from omkg.model.survey import ANONYMOUS_GROUP
from omkg.store.derived.inputs import answers_digest, results_digest
from omkg.views.cube.conditions import parse_conditions
from omkg.views.cube.selections import selections_of
from omkg.views.cube.summary import read_summary


def follow_interpretations(draft: DraftGeneration, change: Change, whole: Reader | None) -> None:
    """With `whole`, the draft is the public side, and gets those that may be public."""
    reader, digest_of = draft.reader, cache(partial(results_digest, draft.reader))
    requests = read_requests(whole or reader)
    aliased = bool(requests) and any(
        draft.touched(tool / "aliases") for tool in reader.instances("omkg:Tool")
    )
    for request in requests:
        # The public side cannot tell that a request or an answer has changed, unless it gets a copy of the result.
        uncopied = whole and draft.revisions.get(request.result, MADE_IN_PUBLIC).startswith(MADE_IN_PUBLIC)
        if whole and not _may_be_public(request, reader, whole):
            change.remove(request.result)
        elif uncopied or aliased or any(map(draft.touched, request.owners)):
            _follow(change, request, digest_of, whole)
    # Each expert's own weights.
    for graph in [graph for graph in change.written.values() if whole and OPERATOR in graph.belongs_to]:
        del change.written[graph.iri]


def _may_be_public(request: StoredRequest, public: Reader, whole: Reader) -> bool:
    if is_marked(whole, request.result) or not all(map(public.has, request.owners)):
        return False
    try:
        # A ranking states its conditions, so they must name nothing that is private.
        if where := parse_conditions(request.options.get("where", ())):
            list(
                selections_of(public, where, [read_summary(public, request.options["campaign"])], strict=True)
            )
    except OmkgError:
        return False
    survey = request.options.get("survey")
    return not survey or not 0 < len(read_survey(whole, survey).answers) < ANONYMOUS_GROUP


def _follow(
    change: Change, request: StoredRequest, digest_of: Callable[[str], str], whole: Reader | None
) -> None:
    reader, options = change.reader, request.options
    digests = [digest_of(name) for name in (options["campaign"], options.get("to")) if name]
    survey = read_survey(whole or reader, options["survey"]) if options.get("survey") else None
    # A public export comes without the answers.
    digests += [answers_digest(survey)] if survey and survey.answers else []
    stored = reader.values(request.result, "omkg:inputDigest")
    if set(digests) <= set(stored):
        return
    try:
        if request.kind == "ranking":
            from omkg.store.derived.rankings import rank_again

            rank_again(change, request, survey, digests)
        else:
            from omkg.store.derived.comparisons import compare_again

            compare_again(change, request, digests)
    except OmkgError as error:
        if reader.has(request.result) and not stored:
            # Older formats did not say what a result rested on, so it is taken as it came.
            restate(change, request.result, more=node(request.result, None, {"omkg:inputDigest": digests}))
            return
        change.remove(request.result)
        if whole is None:
            notify(
                f"a stored {request.kind} of {options['campaign']} is withdrawn while it cannot be worked out: {error}"
            )
