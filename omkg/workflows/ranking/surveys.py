"""Asking experts: writing the form, and storing their answers."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from omkg.formats.files import write_file
from omkg.formats.published.columns import Headings
from omkg.formats.survey.answers import aligned, read_surveys
from omkg.formats.survey.form import survey_form
from omkg.formats.tabular.spellings import key
from omkg.graph.access import set_private
from omkg.graph.change import Change
from omkg.graph.preferences.surveys import (
    drop_estimates,
    pseudonym,
    put_survey,
    read_survey,
    stored_key,
    survey_iri,
)
from omkg.graph.terms import Iri
from omkg.measures.catalogue import lookup
from omkg.model.errors import OmkgError, unknown
from omkg.model.location import StoreLike
from omkg.model.names import Names, names
from omkg.model.notices import notify, plural
from omkg.model.survey import Comparisons, Survey, single_answer
from omkg.model.table import Table
from omkg.model.track import Document
from omkg.ranking.consistency import Consistency, consistency
from omkg.store.store import Store
from omkg.views.ranking.preferences import answer_row


def write_survey(file: str | Path, criteria: Names, *, name: str | None = None) -> None:
    """Write the Excel form that each expert fills in.

    >>> omkg.write_survey("form.xlsx", "runtime,precision,recall")
    """
    path = Path(file)
    if path.suffix.lower() != ".xlsx":
        raise OmkgError(f"{file}: the survey is an Excel workbook, so its name must end in .xlsx")
    if path.exists():
        raise OmkgError(f"{file} exists, and may hold answers. Choose another name")
    survey = Survey(name or path.stem, names(criteria))
    measures = {criterion: Headings(lookup).measure(criterion) for criterion in survey.criteria}
    notes = {criterion: f"{m.label}: {m.definition}" for criterion, m in measures.items() if m}
    write_file(path, survey_form(survey, notes))


def import_survey(
    *files: str | Path,
    sheet: str | None = None,
    name: str | None = None,
    description: str = "",
    overwrite: bool = False,
    private: bool = False,
    store: StoreLike = None,
) -> Table:
    """Store the answers under pseudonyms, and give each one's consistency. Only this table has both names.

    >>> _ = Path("panel.csv").write_text("criterion,best_to_other,other_to_worst\\nP,1,5\\nR,5,1")
    >>> omkg.import_survey("panel.csv")["consistency_ratio"]
    [0.0]
    """
    surveys = read_surveys([Document.at(file) for file in files], sheet)
    rows = []
    with Store.at(store).write() as change:
        for survey in surveys:
            title = name if name and len(surveys) == 1 else f"{name}-{survey.name}" if name else survey.name
            titled = replace(survey, name=title, description=description)
            stored = add_answers(change, titled, overwrite=overwrite)
            if private:
                set_private(change, survey_iri(change.base, title))
            flag_contradictions(titled)
            rows += [
                {
                    "survey": title,
                    "expert": answer.expert,
                    "pseudonym": hidden.expert,
                    **answer_row(titled, answer),
                }
                for answer, hidden in zip(survey.answers, stored.answers, strict=True)
            ]
    return Table.of(rows)


def open_survey(name: str, criteria: Names, *, description: str = "", store: StoreLike = None) -> Survey:
    """Store a survey that has no answers yet. One that exists with these criteria stays as it is.

    >>> omkg.open_survey("needs", "precision,recall").criteria
    ('precision', 'recall')
    """
    with Store.at(store).write() as change:
        return add_answers(change, Survey(name, names(criteria), (), description))


def answer_survey(
    survey: str, expert: str, comparisons: Comparisons, *, importance: float = 1.0, store: StoreLike = None
) -> Consistency:
    """Add one expert's answer to a stored survey, in place of any that the expert gave before.

    >>> _ = omkg.open_survey("needs", "precision,recall")
    >>> omkg.answer_survey("needs", "first", {"precision": (1, 5), "recall": (5, 1)}).ratio
    0.0
    """
    if not expert.strip():
        raise OmkgError("an answer needs its expert's name")
    given = single_answer(comparisons, survey, expert, importance)
    with Store.at(store).write() as change:
        read_survey(change.reader, survey)
        add_answers(change, given)
    return consistency(given.answers[0], given.criteria)


def add_answers(
    change: Change, survey: Survey, *, overwrite: bool = False, owner: Iri | None = None
) -> Survey:
    """Store the survey, or merge its answers into the stored one. Gives them under their pseudonyms."""
    if not change.reader.has(survey_iri(change.base, survey.name)):
        return put_survey(change, survey, owner)
    stored = read_survey(change.reader, survey.name)
    answers = aligned(survey.criteria, survey.answers, stored.criteria)
    if answers is None:
        raise OmkgError(
            f"the stored survey {stored.name} compares other criteria: {', '.join(stored.criteria)}"
        )
    secret, earlier = stored_key(change.reader, survey.name) or "", {a.expert: a for a in stored.answers}
    hidden = tuple(replace(answer, expert=pseudonym(secret, answer.expert)) for answer in answers)
    fresh = [answer for answer, new in zip(answers, hidden, strict=True) if earlier.get(new.expert) != new]
    for answer in fresh:
        if pseudonym(secret, answer.expert) in earlier:
            if not (answer.named or overwrite):
                raise OmkgError(
                    f"{stored.name} has another answer from {answer.expert}. If it is the same expert, "
                    "use `overwrite=True`; if not, give the experts names"
                )
            notify(f"{stored.name}: the new answer of {answer.expert} replaces the earlier one")
    # Made to check the survey's limits.
    replace(stored, answers=tuple((earlier | {answer.expert: answer for answer in hidden}).values()))
    if fresh:
        drop_estimates(change, stored.name)
        put_survey(change, replace(stored, answers=tuple(fresh)))
    return replace(stored, answers=hidden)


def find_surveys(
    sources: Sequence[str | Path], sheet: str | None, importance: Mapping[str, float], store: Store
) -> tuple[list[Survey], dict[str, float], bool]:
    """The surveys in files or the stored one, the importance under their names for the experts, and if it is stored."""
    if not sources:
        raise OmkgError("name a survey, or its files")
    path, name, secret = Path(sources[0]), str(sources[0]), None
    reader = None if len(sources) > 1 or path.is_file() else store.read(or_empty=True)
    stored = reader and (reader.has(survey_iri(reader.base, name)) or not (path.exists() or path.suffix))
    if reader and stored:
        surveys, secret = [read_survey(reader, name)], stored_key(reader, name)
    else:
        surveys = read_surveys([Document.at(source) for source in sources], sheet)
    experts = {key(answer.expert): answer.expert for survey in surveys for answer in survey.answers}
    told = {}
    for expert, value in importance.items():
        if not (found := experts.get(key(expert)) or experts.get(key(pseudonym(secret or "", expert)))):
            raise unknown("expert", expert, experts.values())
        told[found] = value
    return surveys, told, bool(stored)


def flag_contradictions(survey: Survey) -> None:
    if flagged := [a.expert for a in survey.answers if consistency(a, survey.criteria).contradiction]:
        listed = ", ".join(flagged[:8]) + (", …" if len(flagged) > 8 else "")
        notify(f"{survey.name}: {plural(len(flagged), 'contradictory answer')} used all the same ({listed})")
