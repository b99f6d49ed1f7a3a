"""Invitations: unguessable links at which experts answer a stored survey."""

import secrets
from dataclasses import dataclass, replace

from omkg.graph.preferences.surveys import answer_revision, pseudonym, read_survey, stored_key, survey_iri
from omkg.graph.sparql.reader import OPERATOR, Reader
from omkg.graph.terms import node, now
from omkg.model import limits
from omkg.model.digests import text_digest
from omkg.model.errors import NotFoundError, OmkgError
from omkg.model.location import StoreLike
from omkg.model.names import Names, names
from omkg.model.survey import Answer, Survey
from omkg.model.table import Table
from omkg.ranking.consistency import Consistency, consistency
from omkg.store.store import Store
from omkg.workflows.ranking.surveys import add_answers, open_survey

_INVITED = "SELECT ?name { ?invitation omkg:tokenDigest $digest ; omkg:invitesTo ?survey . ?survey rdfs:label ?name }"


class OutdatedError(OmkgError):
    """An answer from a form that was opened before a later answer was stored."""


@dataclass(frozen=True)
class Invitation:
    # Without anyone's answers.
    survey: Survey
    answer: Answer | None
    # How often the answer has been stored.
    revision: int

    @property
    def consistency(self) -> Consistency | None:
        return consistency(self.answer, self.survey.criteria) if self.answer else None


def invite(
    survey: str,
    count: int = 1,
    *,
    criteria: Names = (),
    description: str = "",
    address: str | None = None,
    store: StoreLike = None,
) -> Table:
    """New links, one for each expert. With criteria, the survey is opened first. Only their digests are stored.

    >>> len(omkg.invite("needs", 3, criteria="precision,recall")["link"])
    3
    """
    if not 1 <= count <= limits.EXPERTS:
        raise OmkgError(f"invite 1 to {limits.EXPERTS:,} experts at a time")
    home = Store.at(store)
    if names(criteria):
        open_survey(survey, criteria, description=description, store=home)
    tokens = [secrets.token_urlsafe(24) for _ in range(count)]
    with home.write() as change:
        read_survey(change.reader, survey)
        iri = survey_iri(change.base, survey)
        for digest in map(text_digest, tokens):
            facts = {"omkg:invitesTo": iri, "omkg:tokenDigest": digest, "dcterms:created": now()}
            own = iri / "invitation" / digest[:16]
            change.put(own, [iri, OPERATOR], node(own, "omkg:Invitation", facts))
        root = (address or change.base).rstrip("/")
    return Table.of({"survey": survey, "link": f"{root}/answer/{token}"} for token in tokens)


def close_survey(survey: str, *, store: StoreLike = None) -> int:
    """Make every link to the survey stop working; the answers stay. Gives the number of links.

    >>> _ = omkg.invite("needs", 3, criteria="precision,recall")
    >>> omkg.close_survey("needs")
    3
    """
    with Store.at(store).write() as change:
        read_survey(change.reader, survey)
        links = change.reader.select(
            "SELECT ?iri { ?iri omkg:invitesTo $survey }", survey=survey_iri(change.base, survey)
        )
        for iri in links.column("iri"):
            change.remove(iri)
    return len(links)


def read_invitation(token: str, *, store: StoreLike = None) -> Invitation:
    with Store.at(store).read() as reader:
        return _invitation(reader, token)


def _invitation(reader: Reader, token: str) -> Invitation:
    invited = reader.select(_INVITED, digest=text_digest(token))
    if not invited:
        raise NotFoundError("This invitation is not known, or its survey has closed.")
    survey = read_survey(reader, invited[0]["name"])
    expert = pseudonym(stored_key(reader, survey.name) or "", text_digest(token))
    answer = next((answer for answer in survey.answers if answer.expert == expert), None)
    revision = answer_revision(reader, survey_iri(reader.base, survey.name), expert)
    return Invitation(replace(survey, answers=()), answer, revision)


def answer_invitation(
    token: str, answer: Answer, *, seen: int | None = None, store: StoreLike = None
) -> None:
    """Store the answer of whoever holds the link, in place of any earlier one.

    `seen` is the revision that the expert had before them. It does not replace a later one.
    """
    with Store.at(store).write() as change:
        invitation = _invitation(change.reader, token)
        if invitation.answer and replace(answer, expert=invitation.answer.expert) == invitation.answer:
            return
        if seen not in (None, invitation.revision):
            raise OutdatedError(
                "Nothing was saved: this page was older than the answer that you gave since, which is shown below."
            )
        add_answers(change, replace(invitation.survey, answers=(replace(answer, expert=text_digest(token)),)))
