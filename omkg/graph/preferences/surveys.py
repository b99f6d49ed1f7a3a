"""Surveys in the graph. A survey's criteria are public; its answers belong to the operator."""

import hmac
import secrets
from dataclasses import replace
from typing import Any

from omkg.graph.change import Change
from omkg.graph.sparql.reader import OPERATOR, Reader
from omkg.graph.terms import Iri, node, now
from omkg.model.errors import unknown
from omkg.model.survey import Answer, Survey
from omkg.ranking.consistency import consistency

_ANSWERS = """SELECT * {
    ?answer omkg:survey $survey .
    GRAPH ?answer {
        ?answer omkg:pseudonym ?expert ; omkg:importance ?importance ; omkg:judgement ?judgement .
        ?judgement omkg:criterion ?criterion ; omkg:bestToOther ?best ; omkg:otherToWorst ?worst
    }
    ?criterion omkg:position ?position
} ORDER BY ?position"""


def survey_iri(base: Iri, name: str) -> Iri:
    """The same for any letter case of the name."""
    return base / "survey" / name.casefold()


def survey_names(reader: Reader) -> list[str]:
    return reader.select("SELECT ?name { ?survey a omkg:Survey ; rdfs:label ?name } ORDER BY ?name").column(
        "name"
    )


def read_survey(reader: Reader, name: str) -> Survey:
    """With its answers under their pseudonyms. The public side has none."""
    iri = survey_iri(reader.base, name)
    if not reader.has(iri):
        raise unknown("survey", name, survey_names(reader))
    criteria = sorted(reader.values(iri, "omkg:criterion"), key=lambda c: reader.value(c, "omkg:position"))
    judged: dict[tuple[str, float], list[Any]] = {}
    for row in reader.select(_ANSWERS, survey=iri):
        judged.setdefault((row["expert"], row["importance"]), []).append((row["best"], row["worst"]))
    # An order that does not depend on the pseudonyms keeps a seeded fit the same in every store.
    answers = (
        Answer(
            expert,
            tuple(best for best, _ in pairs),
            tuple(worst for _, worst in pairs),
            importance,
            best=_chosen(reader, _answer_iri(iri, expert), "omkg:mostImportant"),
            worst=_chosen(reader, _answer_iri(iri, expert), "omkg:leastImportant"),
        )
        for (expert, importance), pairs in sorted(judged.items(), key=lambda item: (item[1], item[0][1]))
    )
    return Survey(
        reader.value(iri, "rdfs:label"),
        tuple(reader.value(criterion, "rdfs:label") for criterion in criteria),
        tuple(answers),
        reader.value(iri, "dcterms:description") or "",
    )


def _answer_iri(survey: Iri, expert: str) -> Iri:
    return survey / "answer" / expert


def _chosen(reader: Reader, answer: Iri, predicate: str) -> str | None:
    criterion = reader.value(answer, predicate)
    return criterion and reader.value(criterion, "rdfs:label")


def answer_revision(reader: Reader, survey: Iri, expert: str) -> int:
    """How often the answer under this pseudonym has been stored: 0 if never."""
    iri = _answer_iri(survey, expert)
    return reader.value(iri, "omkg:answerRevision") or int(reader.has(iri))


def pseudonym(key: str, expert: str) -> str:
    """The same for the same name, so that an answer can be replaced though no name is stored."""
    name = " ".join(expert.casefold().split()).encode(errors="replace")
    return "expert-" + hmac.digest(key.encode(), name, "sha256")[:5].hex()


def stored_key(reader: Reader, name: str) -> str | None:
    return reader.value(survey_iri(reader.base, name), "omkg:pseudonymKey")


def put_survey(change: Change, survey: Survey, owner: Iri | None = None) -> Survey:
    """Make the survey if it is new, and add or replace these answers. Gives it with them under pseudonyms."""
    iri = survey_iri(change.base, survey.name)
    if not change.has(iri):
        _describe(change, iri, survey, owner)
    if not (key := stored_key(change.reader, survey.name)):
        key = secrets.token_hex(16)
        change.put(iri / "key", [iri, OPERATOR], node(iri, None, {"omkg:pseudonymKey": key}))
    answers = tuple(replace(answer, expert=pseudonym(key, answer.expert)) for answer in survey.answers)
    for answer in answers:
        _put_answer(change, iri, answer, survey.criteria)
    return replace(survey, answers=answers)


def _describe(change: Change, iri: Iri, survey: Survey, owner: Iri | None) -> None:
    criteria = [
        node(iri / "criterion" / position, "omkg:Criterion", {"rdfs:label": name, "omkg:position": position})
        for position, name in enumerate(survey.criteria, 1)
    ]
    facts = {
        "rdfs:label": survey.name,
        "dcterms:description": survey.description or None,
        "dcterms:created": now(),
        "omkg:criterion": [iri / "criterion" / (index + 1) for index in range(len(criteria))],
    }
    change.put(iri, [owner] if owner else [], [node(iri, "omkg:Survey", facts), *criteria])


def _put_answer(change: Change, survey: Iri, answer: Answer, criteria: tuple[str, ...]) -> None:
    iri, checked = _answer_iri(survey, answer.expert), consistency(answer, criteria)
    judgements = {
        iri / position: {
            "omkg:criterion": survey / "criterion" / position,
            "omkg:bestToOther": int(best),
            "omkg:otherToWorst": int(worst),
        }
        for position, (best, worst) in enumerate(
            zip(answer.best_to_other, answer.other_to_worst, strict=True), 1
        )
    }
    facts = {
        "omkg:survey": survey,
        "omkg:pseudonym": answer.expert,
        "omkg:importance": float(answer.importance),
        "omkg:consistencyRatio": checked.ratio,
        "omkg:contradiction": checked.contradiction or None,
        "omkg:judgement": list(judgements),
        "omkg:mostImportant": answer.best and survey / "criterion" / (criteria.index(answer.best) + 1),
        "omkg:leastImportant": answer.worst and survey / "criterion" / (criteria.index(answer.worst) + 1),
        "omkg:answerRevision": answer_revision(change.reader, survey, answer.expert) + 1,
    }
    described = (node(judgement, "omkg:Judgement", said) for judgement, said in judgements.items())
    change.put(iri, [survey, OPERATOR], [node(iri, "omkg:Answer", facts), *described])


def drop_estimates(change: Change, name: str) -> None:
    """Weights of earlier answers are no longer the survey's."""
    found = change.reader.select(
        "SELECT ?weights { ?weights omkg:belongsTo $survey ; a omkg:WeightEstimate }",
        survey=survey_iri(change.base, name),
    )
    for weights in found.column("weights"):
        change.remove(weights)
