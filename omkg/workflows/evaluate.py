"""Evaluating a folder of submitted alignments on a track."""

from dataclasses import replace
from pathlib import Path

from omkg.formats.folders import opened
from omkg.formats.results import read_results
from omkg.formats.tracks import read_track
from omkg.graph.change import Change
from omkg.graph.store import Store, Where
from omkg.model.errors import OmkgError
from omkg.model.profile import Profile
from omkg.model.table import Table
from omkg.views.cube import answer
from omkg.views.dimensions import dimension
from omkg.views.view import Names, View, names
from omkg.workflows.aids import Amount, gather, stored_files
from omkg.workflows.executor import executor
from omkg.workflows.recording import enter, jobs, record, with_missing
from omkg.workflows.score import rules
from omkg.workflows.scoring import ScoredCase
from omkg.workflows.storing import check_measurable, commit, score_all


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
    reasoner_timeout: Amount = None,
    reasoner_memory: Amount = None,
    sample: str | Path | None = None,
    unaided: str | None = None,
    scheduler: str | None = None,
    store: Where = None,
) -> Table:
    """Score, store, and give the campaign's table. Files that could not be read are named in its `errors`.

    A stored campaign keeps its profile and measures, so a new system can join with its name alone.
    """
    if save and campaign is None:
        raise OmkgError("name the campaign, or do not store the results")
    view = View.of(campaign or "unsaved", by, aggregate=aggregate)
    columns = {dimension(name).column for name in view.by}
    scoring = rules(profile or "default", threshold) if profile or threshold is not None else None
    home = Store.at(store)
    aids = gather(names(measures), reasoner_timeout, reasoner_memory, sample, stored_files(home, unaided))
    chosen = aids.measures
    with opened(track) as track_folder, opened(results) as results_folder, executor(scheduler) as workers:
        cases = read_track(track_folder)
        check_measurable(chosen, cases)
        submissions = with_missing(read_results(results_folder, cases), cases)
        ids = [*(measure.id for measure in chosen), *(name for s in submissions for name in s.recorded)]
        reader = home.read(or_empty=True) if save else Change().reader
        entry = replace(enter(reader, view.campaigns[0], cases, scoring, ids, year, description), aids=aids)
        detailed = save or bool(columns & {"kind", "test_size"})
        scored = score_all(jobs(reader, home.shelf, entry, submissions, detailed=detailed), workers)
        del reader
        if save:
            commit(home, entry, scored, blind=blind, private=private)
        else:
            change = Change()
            record(change, None, entry, map(_without_cells, scored))
    table = answer(home.read() if save else change.preview(), view)
    return replace(table, errors=tuple(run.error for result in scored for run in result.runs if run.error))


def _without_cells(result: ScoredCase) -> ScoredCase:
    runs = tuple(replace(run, verdicts={}) for run in result.runs)
    return replace(result, runs=runs, facts=result.facts and replace(result.facts, reference=None))
