"""Scoring alignments against a reference, with no store."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from omkg.formats.alignment.memory import AlignmentLike, File, by_name, named_alignment
from omkg.measures.catalogue import ALWAYS, MeasureChoice, families_of, resolve
from omkg.measures.questions import as_submitted
from omkg.measures.task import MatchingTask
from omkg.model.alignment import Alignment
from omkg.model.errors import FormatError, OmkgError
from omkg.model.measure import Measure
from omkg.model.names import Names
from omkg.model.notices import progress
from omkg.model.profile import Profile
from omkg.model.rows import BOUND_SUFFIX
from omkg.model.run import Observation
from omkg.model.table import Table
from omkg.model.track import Document, Submission
from omkg.model.units import Amount
from omkg.scoring.cases import score_alignment
from omkg.scoring.inputs import measure_inputs
from omkg.scoring.preparing import check_needs, names_of, prepare, rules
from omkg.scoring.remarks import notify_briefly


def score(
    *alignments: AlignmentLike,
    reference: AlignmentLike | None = None,
    source: File | None = None,
    target: File | None = None,
    profile: File | Profile = "default",
    measures: MeasureChoice = (),
    threshold: float | None = None,
    columns: Mapping[str, str] | None = None,
    same_namespaces: Mapping[str, str] | None = None,
    prefixes: Names = (),
    skip_unmet_rules: bool = False,
    input: AlignmentLike | None = None,
    pool: File | None = None,
    unaided: File | Sequence[File] = (),
    sample: File | None = None,
    reasoner_timeout: Amount | None = None,
    reasoner_memory: Amount | None = None,
    by_kind: bool = False,
    strict: bool = True,
) -> Table:
    """One row per alignment, or per alignment and kind of entity.

    An alignment is a file or values in memory, and a dict of alignments gives each its name. `columns` names
    the roles of columns, `same_namespaces` has pairs that are one, and `prefixes` keeps the cells between two.
    An unreadable alignment raises FormatError. With `strict=False` it is left out and named in `errors`.
    `input` is a partial alignment that the systems were given, `unaided` has each one's result without
    it, and `sample` is a judged sheet from `omkg.sample`. `pool` has the candidates of a ranking task.

    >>> table = omkg.score([("a", "x"), ("b", "z")], reference=[("a", "x"), ("b", "y")])
    >>> table["precision"]
    [0.5]
    """
    scoring = rules(profile, threshold, columns, same_namespaces, prefixes, skip_unmet_rules)
    named = list(by_name(alignments, scoring.columns))
    systems = names_of([name for name, _ in named])
    inputs = measure_inputs(measures, reasoner_timeout, reasoner_memory, sample, _unaided(unaided, systems))
    asked, chosen = inputs.measures, resolve([*ALWAYS, *(measure.id for measure in inputs.measures)])
    task = inputs.equip(prepare(reference, source, target, scoring, input, pool))
    errors: list[str] = []
    readable: Iterable[tuple[str, Alignment]] = _readable(named, systems, task, None if strict else errors)
    if len(named) > 1 and any("peers" in family.needs for family in families_of(asked)):
        peers = dict(readable)
        task, readable = replace(task, load_peers=lambda: peers), peers.items()
    check_needs(asked or chosen, task)
    if by_kind and not (source or target):
        raise OmkgError("kinds of entity come from the ontologies; give the source or the target")
    rows: list[dict[str, Any]] = []
    notices: list[str] = []
    for system, alignment in progress(readable, "Scoring", len(named)):
        run = score_alignment(Submission(system, ""), alignment, task, chosen, by_kind=by_kind)
        rows += _rows(alignment.name, run.observations, chosen, by_kind)
        notices += run.notices
    notify_briefly(notices)
    keys = ("alignment", "kind") if by_kind else ("alignment",)
    shown = {measure.id: measure for measure in chosen}
    return Table.of(rows, [*keys, *shown], measures=shown, errors=tuple(errors), keys=keys)


def _readable(
    named: Sequence[tuple[str, AlignmentLike]],
    systems: Sequence[str],
    task: MatchingTask,
    errors: list[str] | None,
) -> Iterator[tuple[str, Alignment]]:
    """One at a time, so that many large files are not all in memory."""
    for system, (name, given) in zip(systems, named, strict=True):
        try:
            yield system, as_submitted(named_alignment(given, name, task.profile.columns), task)
        except FormatError as error:
            if errors is None:
                raise
            errors.append(str(error))


def _unaided(given: File | Sequence[File], systems: Sequence[str]) -> dict[tuple[str, str], Document] | None:
    files = [given] if isinstance(given, str | Path) else given
    if files and len(files) != len(systems):
        raise OmkgError(f"give one unaided result for each alignment: {len(systems)}, not {len(files)}")
    return {(system, ""): Document.at(file) for system, file in zip(systems, files, strict=False)} or None


def _rows(
    name: str, observations: Iterable[Observation], measures: Sequence[Measure], by_kind: bool
) -> Iterator[dict[str, Any]]:
    wanted = {measure.id for measure in measures}
    rows: dict[str, dict[str, Any]] = {}
    for observation in observations:
        row = rows.setdefault(
            observation.kind, {"alignment": name} | ({"kind": observation.kind} if by_kind else {})
        )
        row |= {key: value for key, value in observation.scores.values.items() if key in wanted}
        row |= {key + BOUND_SUFFIX: side for key, side in observation.scores.bounds.items() if key in wanted}
    return iter(rows.values())
