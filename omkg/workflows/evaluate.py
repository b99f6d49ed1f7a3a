"""Evaluating a folder of submitted alignments on a track."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from omkg.formats.folders import opened
from omkg.formats.results import read_results
from omkg.formats.tracks import read_track
from omkg.graph.access import set_blind, set_private
from omkg.graph.change import Change
from omkg.graph.store import Store, Where
from omkg.measures.catalogue import family_of, resolve
from omkg.model.errors import OmkgError
from omkg.model.measure import Measure
from omkg.model.notices import notify, progress
from omkg.model.profile import Profile
from omkg.model.table import Table
from omkg.model.track import Track
from omkg.views.cube import answer
from omkg.views.dimensions import dimension
from omkg.views.view import Names, View, names
from omkg.workflows.recording import Entry, enter, jobs, record, with_missing
from omkg.workflows.score import rules
from omkg.workflows.scoring import Job, ScoredCase, score_case

_NOTICES_SHOWN = 12


def evaluate(
    track: str | Path,
    results: str | Path,
    campaign: str | None = None,
    *,
    profile: str | Path | Profile | None = None,
    measures: Names = (),
    threshold: float | None = None,
    by: Names = "system",
    aggregate: str = "micro",
    year: int | None = None,
    description: str | None = None,
    blind: bool = False,
    private: bool = False,
    save: bool = True,
    store: Where = None,
) -> Table:
    """Score, store, and give the campaign's table. Files that could not be read are named in its `errors`.

    A stored campaign keeps its profile and measures, so a new system can join with its name alone.
    """
    if save and campaign is None:
        raise OmkgError("name the campaign, or do not store the results")
    view = View.of(campaign or "unsaved", by, aggregate=aggregate)
    columns = {dimension(name).column for name in view.by}
    chosen = resolve(names(measures))
    scoring = rules(profile or "default", threshold) if profile or threshold is not None else None
    home = Store.at(store)
    with opened(track) as track_folder, opened(results) as results_folder:
        cases = read_track(track_folder)
        check_measurable(chosen, cases)
        submissions = with_missing(read_results(results_folder, cases), cases)
        ids = [*(measure.id for measure in chosen), *(name for s in submissions for name in s.recorded)]
        reader = home.read(or_empty=True) if save else Change().reader
        entry = enter(reader, view.campaigns[0], cases, scoring, ids, year, description)
        detailed = save or bool(columns & {"kind", "test_size"})
        scored = score_all(jobs(reader, home.shelf, entry, submissions, detailed=detailed))
        del reader
        if save:
            with home.write() as change:
                record(change, home.shelf, entry, scored)
                restrict(change, entry, blind=blind, private=private)
        else:
            change = Change()
            record(change, None, entry, map(_without_cells, scored))
    table = answer(home.read() if save else change.preview(), view)
    return replace(table, errors=tuple(run.error for result in scored for run in result.runs if run.error))


def check_measurable(measures: Iterable[Measure], track: Track) -> None:
    """Refuse a measure that no case of the track can support."""
    files = {
        "reference": ("reference",),
        "ontologies": ("source", "target"),
        "input": ("input",),
        "peers": (),
    }
    for measure in measures:
        roles = {role for need in family_of(measure).needs for role in files[need] if measure.id != "size"}
        if not any(roles <= case.documents().keys() for case in track.cases):
            raise OmkgError(
                f"{measure.id} needs each of {', '.join(sorted(roles))}; no case of {track.name} has"
            )


def score_all(work: Sequence[Job]) -> list[ScoredCase]:
    scored = [score_case(job) for job in progress(work, "Scoring", len(work))]
    notices = list(dict.fromkeys(n for r in scored for part in (r, *r.runs) for n in part.notices))
    for notice in notices[:_NOTICES_SHOWN]:
        notify(notice)
    if len(notices) > _NOTICES_SHOWN:
        notify(
            f"and {len(notices) - _NOTICES_SHOWN} more files with oddities; `omkg score` shows each file's"
        )
    return scored


def restrict(change: Change, entry: Entry, *, blind: bool, private: bool) -> None:
    """In the same commit as the data, so that it is never public in between."""
    for name, test in entry.campaign.tests.items() if blind else ():
        set_blind(change, test, entry.checksums[name].get("reference"))
    if private:
        set_private(change, entry.campaign.iri)


def _without_cells(result: ScoredCase) -> ScoredCase:
    runs = tuple(replace(run, verdicts={}) for run in result.runs)
    return replace(result, runs=runs, facts=result.facts and replace(result.facts, reference=None))
