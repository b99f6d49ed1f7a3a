"""What scoring found out about a run, as graphs."""

from collections.abc import Mapping, Sequence

from omkg.graph.alignments.cells import alignment_iri, put_verdicts
from omkg.graph.alignments.mistakes import put_mistakes
from omkg.graph.alignments.repairs import put_repair
from omkg.graph.campaigns.observations import put_observations, result_iri
from omkg.graph.campaigns.runs import StoredRun
from omkg.graph.change import Change
from omkg.graph.terms import Iri
from omkg.measures.catalogue import lender_of
from omkg.model.run import Run


def put_scored(
    change: Change, stored: StoredRun, run: Run, labels: Mapping[str, str], rests_on: Sequence[Iri] = ()
) -> None:
    """Its cells unless they are there, its repair, and its observations in each cube that was asked for."""
    if run.verdicts and not change.has(alignment_iri(stored.iri)):
        put_verdicts(change, stored.iri, stored.test, run.verdicts, labels)
        if run.mistakes is not None:
            put_mistakes(change, stored.iri, stored.test, run.verdicts["wrong"], run.mistakes)
    if run.repair:
        put_repair(change, stored.iri, run.repair)
    lenders = {
        lender.id for each in run.observations for m in each.measures if (lender := lender_of(m, each.cube))
    }
    for cube in dict.fromkeys([*run.cubes, *(observation.cube for observation in run.observations)]):
        if cube not in lenders or not change.has(result_iri(stored, cube)):
            observations = [observation for observation in run.observations if observation.cube == cube]
            put_observations(change, stored, cube, observations, rests_on=rests_on)
