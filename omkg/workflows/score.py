"""Scoring alignments against a reference, with no store."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import takewhile
from pathlib import Path
from typing import Any

from omkg.formats.alignments import read_alignment
from omkg.formats.cells import assemble
from omkg.formats.profiles import read_profile
from omkg.formats.relations import relation
from omkg.formats.sheets import number
from omkg.measures.catalogue import ALWAYS, families_of, resolve
from omkg.measures.comparison import compare
from omkg.measures.observe import observe
from omkg.measures.task import Task
from omkg.model.alignment import Alignment, Correspondence
from omkg.model.errors import FormatError, OmkgError
from omkg.model.measure import Measure
from omkg.model.notices import notify, progress
from omkg.model.profile import Profile
from omkg.model.run import Observation
from omkg.model.table import BOUND_SUFFIX, Table
from omkg.model.track import Document, TestCase
from omkg.views.view import Names, names
from omkg.workflows.aids import NEEDS, Amount, gather
from omkg.workflows.scoring import remarks, task_of

File = str | Path
# A file, or cells in memory: (source, target), then optionally a relation and a confidence.
Cells = File | Alignment | Iterable[Sequence[Any]]

_NEEDS = {
    "reference": "a reference",
    "ontologies": "the source and the target ontology",
    "input": "an input alignment (--input)",
    "peers": "several systems' alignments",
    **NEEDS,
}


def score(
    *alignments: Cells,
    reference: Cells | None = None,
    source: File | None = None,
    target: File | None = None,
    profile: File | Profile = "default",
    measures: Names = (),
    threshold: float | None = None,
    input: Cells | None = None,
    unaided: File | Sequence[File] = (),
    sample: File | None = None,
    reasoner_timeout: Amount = None,
    reasoner_memory: Amount = None,
    by_kind: bool = False,
    strict: bool = True,
) -> Table:
    """One row per alignment, or per alignment and kind of entity.

    An unreadable alignment raises FormatError. With `strict=False` it is left out and named in `errors`.
    `input` is a partial alignment that the systems were given, `unaided` has each one's result without
    it, and `sample` is a judged sheet from `omkg.sample`.
    """
    systems = system_names([_name(given, index) for index, given in enumerate(alignments, 1)])
    aids = gather(names(measures), reasoner_timeout, reasoner_memory, sample, _unaided(unaided, systems))
    asked, chosen = aids.measures, resolve([*ALWAYS, *(measure.id for measure in aids.measures)])
    task = aids.equip(prepare(reference, source, target, rules(profile, threshold)))
    errors: list[str] = []
    readable: Iterable[tuple[str, Alignment]] = _readable(alignments, systems, None if strict else errors)
    if input is not None:
        task = replace(task, input=as_alignment(input, "input"))
    if len(alignments) > 1 and any("peers" in family.needs for family in families_of(asked)):
        peers = dict(readable)
        task, readable = replace(task, load_peers=lambda: peers), peers.items()
    check_needs(asked or chosen, task)
    if by_kind and not (source or target):
        raise OmkgError("kinds of entity come from the ontologies; give the source or the target")
    rows: list[dict[str, Any]] = []
    for system, alignment in progress(readable, "Scoring", len(alignments)):
        comparison = compare(alignment, task, system)
        observations = list(observe(comparison, families_of(chosen), by_kind=by_kind))
        rows += _rows(alignment.name, observations, chosen, by_kind)
        for remark in remarks(comparison):
            notify(remark)
    keys = ("alignment", "kind") if by_kind else ("alignment",)
    columns = {measure.id: measure for measure in chosen}
    return Table.of(rows, [*keys, *columns], measures=columns, errors=tuple(errors), keys=keys)


def _name(given: Cells, index: int) -> str:
    return str(given) if isinstance(given, str | Path) else f"alignment {index}"


def _readable(
    alignments: Sequence[Cells], systems: Sequence[str], errors: list[str] | None
) -> Iterator[tuple[str, Alignment]]:
    """One at a time, so that many large files are not all in memory."""
    for index, (system, given) in enumerate(zip(systems, alignments, strict=True), 1):
        try:
            yield system, as_alignment(given, _name(given, index))
        except FormatError as error:
            if errors is None:
                raise
            errors.append(str(error))


def system_names(paths: Sequence[str]) -> list[str]:
    """Distinct names from paths, without the folder and the ending that all share."""
    folder = os.sep.join(_shared_start([path.split(os.sep)[:-1] for path in paths]))
    stems = [
        re.sub(r"(\.sssom)?\.[A-Za-z]+(\.gz)?$", "", path[len(folder) :].lstrip(os.sep)) for path in paths
    ]
    words = [re.split(r"(?=[-_./])", stem)[::-1] for stem in stems]
    shared = len(_shared_start([backwards[:-1] for backwards in words])) if len(paths) > 1 else 0
    short = ["".join(backwards[shared:][::-1]) for backwards in words]
    return [f"{name} ({place})" if short.count(name) > 1 else name for place, name in enumerate(short, 1)]


def _shared_start(lists: Sequence[list[str]]) -> list[str]:
    return [items[0] for items in takewhile(lambda items: len(set(items)) == 1, zip(*lists, strict=False))]


def _unaided(given: File | Sequence[File], systems: Sequence[str]) -> dict[tuple[str, str], Document] | None:
    files = [given] if isinstance(given, str | Path) else given
    if files and len(files) != len(systems):
        raise OmkgError(f"give one unaided result for each alignment: {len(systems)}, not {len(files)}")
    return {(system, ""): Document.at(file) for system, file in zip(systems, files, strict=False)} or None


def rules(profile: File | Profile, threshold: float | None) -> Profile:
    read = read_profile(profile)
    return read if threshold is None else replace(read, minimum_confidence=float(threshold))


def prepare(reference: Cells | None, source: File | None, target: File | None, profile: Profile) -> Task:
    for path in filter(None, (source, target)):
        if not os.path.exists(path):
            raise FormatError(str(path), "No such file or directory")
    files = [
        Document.at(path) if isinstance(path, str | Path) else None for path in (source, target, reference)
    ]
    task = task_of(TestCase("", *files), profile, notify)
    return (
        task
        if reference is None or files[2]
        else replace(task, reference=as_alignment(reference, "reference"))
    )


def check_needs(measures: Iterable[Measure], task: Task) -> None:
    for measure in measures:
        family = families_of([measure])[0]
        if family.compute is None:
            raise OmkgError(
                f"{measure.id} is not computed from an alignment; `omkg run` or `import table` gives it"
            )
        if lacking := [_NEEDS[need] for need in family.needs if not task.has(need) and measure.id != "size"]:
            raise OmkgError(f"{measure.id} needs {' and '.join(lacking)}")


def as_alignment(given: Cells, name: str) -> Alignment:
    if isinstance(given, Alignment):
        return given
    if isinstance(given, str | Path):
        return read_alignment(Document.at(given))
    cells = [_correspondence(fields, name, index) for index, fields in enumerate(given, 1)]
    return assemble(name, *zip(*cells, strict=True)) if cells else Alignment(name=name)


def _correspondence(fields: Sequence[Any], name: str, index: int) -> Correspondence:
    rest = list(fields[2:]) if isinstance(fields, list | tuple) else []
    symbols = [relation(field) for field in rest if isinstance(field, str) and number(field) is None]
    values = [value for field in rest if (value := number(str(field))) is not None]
    shaped = (
        isinstance(fields, list | tuple) and len(fields) > 1 and all(isinstance(f, str) for f in fields[:2])
    )
    if not shaped or len(symbols) > 1 or len(values) > 1 or len(symbols) + len(values) < len(rest):
        cause = f"expected (source, target), then perhaps a relation and a confidence, not {fields!r}"
        raise FormatError(name, cause, f"cell {index}")
    return Correspondence(str(fields[0]), str(fields[1]), next(iter(symbols), "="), next(iter(values), 1.0))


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
