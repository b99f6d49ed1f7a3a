"""Adding measures to a stored campaign, from the files that the store kept."""

from dataclasses import replace
from pathlib import Path

from omkg.execution.executor import executor
from omkg.graph.campaigns import read_campaign
from omkg.graph.campaigns.runs import read_runs
from omkg.graph.tracks.cases import stored_track
from omkg.measures.catalogue import MeasureChoice, family_of
from omkg.model.errors import OmkgError
from omkg.model.location import StoreLike
from omkg.model.names import Names
from omkg.model.table import Table
from omkg.model.units import Amount
from omkg.scoring.batches import check_measurable, score_all
from omkg.scoring.inputs import measure_inputs
from omkg.store.store import Store
from omkg.views.cube.answer import answer
from omkg.views.cube.view import View
from omkg.workflows.campaigns.planning import jobs, plan_evaluation
from omkg.workflows.campaigns.stored_files import stored_files
from omkg.workflows.campaigns.storing import commit


def measure(
    campaign: str,
    measures: MeasureChoice = (),
    *,
    by: Names = "system",
    reasoner_timeout: Amount | None = None,
    reasoner_memory: Amount | None = None,
    sample: str | Path | None = None,
    unaided: str | None = None,
    scheduler: str | None = None,
    store: StoreLike = None,
) -> Table:
    """Compute the measures for each run that lacks them, and give the campaign's table.

    >>> round(omkg.measure("demo", "f2")[0]["f2"], 3)
    0.816
    """
    home = Store.at(store)
    inputs = measure_inputs(measures, reasoner_timeout, reasoner_memory, sample, stored_files(home, unaided))
    if not (chosen := inputs.measures):
        raise OmkgError("name some measures, or give a judged sample or the unaided campaign")
    if taken := [each.id for each in chosen if family_of(each).compute is None]:
        raise OmkgError(
            f"{taken[0]} is not computed from an alignment; `omkg run` or `import table` gives it"
        )
    with home.read() as reader:
        stored = read_campaign(reader, campaign)
        if stored.origin != "computed":
            raise OmkgError(
                f"the campaign {campaign} holds {stored.origin} results, with no alignments to measure"
            )
        track = stored_track(reader, home.file_store, stored.track, stored.tests)
        check_measurable(chosen, track)
        evaluation = replace(
            plan_evaluation(reader, campaign, track, None, [each.id for each in chosen]), inputs=inputs
        )
        # The commit would only leave these out where a kept file is damaged, so that is checked now.
        if any({"peers", "unaided"}.intersection(family_of(each).needs) for each in chosen):
            for run in read_runs(reader, stored):
                run.submission(home.file_store)
        work = jobs(reader, home.file_store, evaluation, ())
    with executor(scheduler) as workers:
        commit(home, evaluation, score_all(work, workers), unaided=unaided)
    return answer(home.read(), replace(View.of(campaign, by), spreads=True))
