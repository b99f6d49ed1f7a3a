"""Evaluating submitted alignments on a track."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import get_args

from omkg.execution.executor import executor
from omkg.formats.track.naming import FactorChoice, Naming, stated_factors
from omkg.formats.track.places import open_track
from omkg.formats.track.results import ResultsLike, open_results
from omkg.measures.catalogue import ALWAYS, MeasureChoice, families_of, family_of, resolve
from omkg.measures.families.efficiency import USAGE
from omkg.model.errors import OmkgError
from omkg.model.location import StoreLike
from omkg.model.measure import Measure
from omkg.model.names import Names, check_choice
from omkg.model.profile import Headline, Profile
from omkg.model.table import Table
from omkg.model.track import Submission, Track
from omkg.model.units import Amount
from omkg.scoring.batches import check_measurable, score_all
from omkg.scoring.cases import ScoringJob
from omkg.scoring.inputs import MeasureInputs, measure_inputs
from omkg.scoring.preparing import check_track_rules, own_rules, rules, stated_rules
from omkg.scoring.repeats import numbered, with_missing
from omkg.scoring.totals import check_grouping, totals_table
from omkg.views.cube.view import Aggregate, View
from omkg.workflows.campaigns.stored_files import stored_files


def evaluate(
    track: str | Path,
    results: ResultsLike,
    campaign: str | None = None,
    *,
    pattern: str | None = None,
    system: str | None = None,
    factors: FactorChoice = (),
    profile: str | Path | Profile | None = None,
    measures: MeasureChoice = (),
    threshold: float | None = None,
    columns: Mapping[str, str] | None = None,
    same_namespaces: Mapping[str, str] | None = None,
    prefixes: Names = (),
    skip_unmet_rules: bool = False,
    by: Names = "system",
    aggregate: Aggregate = "headline",
    headline: Headline | None = None,
    year: int | None = None,
    description: str | None = None,
    blind: bool = False,
    private: bool = False,
    save: bool = True,
    reasoner_timeout: Amount | None = None,
    reasoner_memory: Amount | None = None,
    sample: str | Path | None = None,
    unaided: str | None = None,
    scheduler: str | None = None,
    store: StoreLike = None,
) -> Table:
    """Score, store, and give the campaign's table. Files that could not be read are named in its `errors`.

    `track` is a folder, a zip archive, a manifest or a fetched track's name. `results` are folders, archives or
    files, found by `pattern` or by their names; or alignments in memory, as {system: {case: alignment}}.
    `system` names the one system that they are all from, and `factors` gives its levels, or names their columns.
    A table may also have columns for the system, the test and the repeat, and for measures such as `tokens`.

    A stored campaign keeps its profile and measures, so a new system can join with its name alone.
    If only a reference has changed, every run on that case is scored again.

    >>> omkg.evaluate("demo/libraries", "demo/results", "trial")["tp"]
    [32, 23, 22, 11]
    """
    if save and campaign is None:
        raise OmkgError("name the campaign, or do not store the results")
    view = replace(View.of(campaign or "", by, aggregate=aggregate), spreads=True)
    check_choice("headline", headline or "micro", get_args(Headline))
    additions = (columns, same_namespaces, prefixes, skip_unmet_rules)
    roles = rules(profile or "default", threshold, *additions).columns
    inputs = measure_inputs(measures, reasoner_timeout, reasoner_memory, sample, stored_files(store, unaided))
    usage = tuple(each.id for each in inputs.measures if family_of(each) in USAGE)
    naming = Naming(pattern, system, roles, stated_factors(factors), usage, campaign or "")
    with (
        open_track(track, roles) as cases,
        open_results(results, cases, naming) as submissions,
        executor(scheduler) as workers,
    ):
        scoring = stated_rules(profile, threshold, *additions, track=cases)
        if scoring or not save:
            check_track_rules(scoring or own_rules(cases), cases.cases)
        check_measurable(inputs.measures, cases)
        ids = [
            *(measure.id for measure in inputs.measures),
            *(name for each in submissions for name in each.recorded),
        ]
        if save:
            # Only now, since the graph takes longer to import than a usual track takes to score.
            from omkg.store.store import Store
            from omkg.views.cube.answer import answer
            from omkg.views.cube.dimensions import dimension, factor_dimensions
            from omkg.workflows.campaigns.planning import in_campaign, jobs, plan_evaluation
            from omkg.workflows.campaigns.storing import Access, commit

            for name in view.by:
                dimension(name, factor_dimensions(each.facts.factors for each in submissions))
            home = Store.at(store)
            with home.read(or_empty=True) as reader:
                evaluation = plan_evaluation(
                    reader, view.campaigns[0], cases, scoring, ids, year, description, headline
                )
                runs = with_missing(in_campaign(reader, evaluation.campaign, submissions), cases)
                work = jobs(reader, home.file_store, replace(evaluation, inputs=inputs), runs)
            scored = score_all(work, workers)
            commit(home, evaluation, scored, Access(blind, private), unaided=unaided)
            table = answer(home.read(), view)
        else:
            check_grouping(
                view.by, view.aggregate, {name: None for each in submissions for name in each.facts.factors}
            )
            listed, scoring = resolve([*ALWAYS, *ids]), scoring or own_rules(cases)
            runs = with_missing(numbered(submissions), cases)
            scored = score_all(_unsaved(cases, runs, scoring, listed, view, inputs), workers)
            made = [run for result in scored for run in result.runs]
            table = totals_table(made, listed, view.by, view.aggregate, headline or scoring.headline)
    return replace(table, errors=tuple(run.error for result in scored for run in result.runs if run.error))


def _unsaved(
    track: Track,
    submissions: Sequence[Submission],
    profile: Profile,
    measures: Sequence[Measure],
    view: View,
    inputs: MeasureInputs,
) -> list[ScoringJob]:
    ids = tuple(measure.id for measure in measures)
    compared = any("peers" in family.needs for family in families_of(measures))
    own: dict[str, list[Submission]] = {case.name: [] for case in track.cases}
    for submission in submissions:
        own[submission.test].append(submission)
    return [
        ScoringJob(
            case,
            profile,
            [(each, ids) for each in own[case.name]],
            own[case.name] if compared else (),
            "kind" in view.by,
            inputs,
        )
        for case in track.cases
    ]
