"""A ranking task's questions, and a submission's ranking for each."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from omkg.measures.task import MatchingTask
from omkg.model.alignment import DENIED, NO_MATCH, Alignment, Cell
from omkg.model.candidates import Candidates, Question, Rankings
from omkg.model.errors import FormatError
from omkg.model.excerpts import quoted
from omkg.model.notices import plural

# A source's rows in a table, each with its confidence.
ScoredRows = Sequence[tuple[Cell, float]]


def asked(task: MatchingTask) -> tuple[Question, ...]:
    """The pool's questions, or else the reference's. Each cell of a plain reference is a question."""
    reference = task.reference
    if isinstance(reference, Candidates):
        answers = reference.questions
    else:
        rows = reference.rows() if reference else ()
        answers = tuple(Question(*cell[:2]) for cell, _ in rows if task.key(cell) in task.expected)
    if task.pool is None:
        return answers
    return task.pool.questions if task.pool.has_answers else tuple(_answered(task.pool.questions, answers))


def has_pools(task: MatchingTask) -> bool:
    return task.pool is not None or isinstance(task.reference, Candidates)


def _answered(questions: Sequence[Question], answers: Sequence[Question]) -> Iterator[Question]:
    """A source that is asked twice takes its answers in turn."""
    by_id = {each.id: each.answer for each in answers if each.id}
    unused = defaultdict(list)
    for each in answers:
        unused[each.source].append(each.answer)
    for question in questions:
        own = unused[question.source]
        answer = next((iri for iri in own if iri == NO_MATCH or iri in question.candidates), "")
        if answer:
            own.remove(answer)
        yield question._replace(answer=by_id.get(question.id, answer))


def as_reference(reference: Candidates, pool: Candidates | None) -> Candidates:
    """A key of answers may name its questions by their ids alone."""
    if reference.questions and not reference.has_answers:
        raise FormatError(
            reference.name, "it has candidates but no answers, so it is a pool and no reference"
        )
    named = replace(reference, questions=_with_sources(reference, pool.questions if pool is not None else ()))
    return replace(named, cells=named.answers().cells)


def as_submitted(alignment: Alignment, task: MatchingTask) -> Alignment:
    """Rankings, in a list or in blocks, paired with the task's questions. Any other alignment stays as it is."""
    if isinstance(alignment, Rankings):
        return alignment
    if isinstance(alignment, Candidates):
        own = alignment.has_answers and not has_pools(task)
        return _paired(alignment, alignment.questions if own else task.shared(asked), task)
    if has_pools(task) and (listed := _in_blocks_of_pools(alignment, task)) is not None:
        return _paired(listed, task.shared(asked), task)
    return alignment


def _paired(submitted: Candidates, questions: Sequence[Question], task: MatchingTask) -> Rankings:
    given = _with_sources(submitted, questions)
    if not questions:
        return Rankings(submitted.cells, submitted.name, questions=given)
    by_id = all(each.id for each in (*given, *questions))

    def key(question: Question) -> object:
        return question.id if by_id else question[: 2 if submitted.has_answers else 1]

    waiting: dict[object, deque[Question]] = defaultdict(deque)
    for each in given:
        waiting[key(each)].append(each)
    found = [own.popleft() if (own := waiting[key(each)]) else None for each in questions]
    if task.profile.whole_rankings:
        _check_whole(submitted.name, questions, found, [each for own in waiting.values() for each in own])
    rankings = (
        (ranking or Question(question.source))._replace(answer=question.answer)
        for question, ranking in zip(questions, found, strict=True)
    )
    cells = Candidates(questions=given).proposed(task.profile.tie_rule).cells
    return Rankings(cells, submitted.name, questions=tuple(rankings))


def _with_sources(submitted: Candidates, questions: Sequence[Question]) -> tuple[Question, ...]:
    """DISO's rankings name a question by its id alone."""
    sources = {question.id: question.source for question in questions if question.id}
    for each in submitted.questions:
        if not each.source and not sources.get(each.id):
            cause = (
                "is not in the pool" if any(sources.values()) else "has no source; give the pool (`pool=`)"
            )
            raise FormatError(submitted.name, f"the question {quoted(each.id)} {cause}")
    return tuple(
        each if each.source else each._replace(source=sources[each.id]) for each in submitted.questions
    )


def _check_whole(
    name: str, questions: Sequence[Question], found: Sequence[Question | None], surplus: Sequence[Question]
) -> None:
    faults = [
        f"{_called(question, number)} {fault}"
        for number, (question, ranking) in enumerate(zip(questions, found, strict=True), 1)
        if (fault := _fault(question, ranking))
    ]
    faults += [f"it ranks for <{each.source}> more often than that is asked" for each in surplus]
    if faults:
        more = f" (and {plural(len(faults) - 1, 'more fault')})" if len(faults) > 1 else ""
        raise FormatError(name, f"each ranking must be a permutation of its pool, but {faults[0]}{more}")


def _called(question: Question, number: int) -> str:
    return f"the question {quoted(question.id) if question.id else number}, on <{question.source}>,"


def _fault(question: Question, ranking: Question | None) -> str:
    if ranking is None:
        return "has no ranking"
    if not question.candidates or sorted(ranking.candidates) == sorted(question.candidates):
        return ""
    pool, ranked = Counter(question.candidates), Counter(ranking.candidates)
    if extra := next(iter(ranked - pool), None):
        return f"has <{extra}> twice" if extra in pool else f"has <{extra}>, which is not in its pool"
    return f"lacks <{next(iter(pool - ranked))}>"


def _in_blocks_of_pools(alignment: Alignment, task: MatchingTask) -> Candidates | None:
    """A table with a row for each candidate. If rankings must be whole, one with most rows is meant as such."""
    questions, rows = task.shared(asked), _by_source(alignment)
    count, whole = sum(map(len, rows.values())), sum(len(question.candidates) for question in questions)
    if count <= max(len(questions), whole / 2) or not whole:
        return None
    listed = _cut(alignment, rows, [(question.source, len(question.candidates)) for question in questions])
    if count == whole and not any(map(_fault, questions, listed.questions)):
        return listed
    is_meant = task.profile.whole_rankings and rows.keys() <= {question.source for question in questions}
    return listed if is_meant else None


def in_even_blocks(alignment: Alignment, task: MatchingTask) -> Rankings | None:
    """Where the reference has answers but no pools, a table with equally many rows for each of them."""
    questions, rows = task.shared(asked), _by_source(alignment)
    size = sum(map(len, rows.values())) // max(len(questions), 1)
    wanted = Counter(question.source for question in questions)
    if size < 2 or {source: size * count for source, count in wanted.items()} != {
        source: len(own) for source, own in rows.items()
    }:
        return None
    return _paired(
        _cut(alignment, rows, [(question.source, size) for question in questions]), questions, task
    )


def _by_source(alignment: Alignment) -> Mapping[str, ScoredRows]:
    rows = defaultdict(list)
    for row in alignment.rows():
        rows[row[0][0]].append(row)
    return rows


def _cut(
    alignment: Alignment, rows: Mapping[str, ScoredRows], sizes: Sequence[tuple[str, int]]
) -> Candidates:
    """Each question takes so many of its source's rows. The source's last question takes all that are left."""
    decided = any(symbol.startswith(DENIED) for symbol in alignment.relations())
    last = {source: number for number, (source, _) in enumerate(sizes)}
    starts: Counter[str] = Counter()
    questions = []
    for number, (source, size) in enumerate(sizes):
        block = rows.get(source, ())[
            starts[source] : None if last[source] == number else starts[source] + size
        ]
        starts[source] += size
        scores = tuple(confidence for _, confidence in block) if alignment.graded else ()
        decisions = tuple(not cell[2].startswith(DENIED) for cell, _ in block) if decided else ()
        questions.append(Question(source, "", "", tuple(cell[1] for cell, _ in block), scores, decisions))
    return Candidates({}, alignment.name, questions=tuple(questions))
