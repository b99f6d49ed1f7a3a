"""From a campaign and some weights to a ranking. Nothing here writes to the store."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from omkg.formats.config.task_profiles import task_profile
from omkg.formats.tabular.spellings import key
from omkg.graph.preferences.weights import published_weights
from omkg.graph.sparql.reader import Reader
from omkg.measures.catalogue import MEASURES
from omkg.model import limits
from omkg.model.errors import LimitError, OmkgError, unknown
from omkg.model.measure import Direction, Measure
from omkg.model.names import Names, names
from omkg.model.survey import Comparisons, single_answer
from omkg.model.weights import AGGREGATIONS, Method
from omkg.ranking.ecp import COUNTS, is_sampled
from omkg.ranking.problem import DecisionProblem
from omkg.ranking.weights import Fit, Weights, fit
from omkg.views.cube.summary import CampaignSummary, read_summary
from omkg.views.cube.view import View
from omkg.views.ranking.criteria import CriterionScores, criterion_scores, measure_for
from omkg.views.ranking.tables import Ranking, ranking


@dataclass(frozen=True)
class WeightSource:
    """Weights, and where they came from."""

    label: str
    weights: Weights
    fit: Fit | None = None
    # The task profile's IRI, if they are one's.
    task: str | None = None

    @classmethod
    def of_fit(cls, found: Fit) -> "WeightSource":
        return cls(f"the survey {found.survey.name}", found.weights, found)

    @classmethod
    def of_task(cls, name: str) -> "WeightSource":
        profile = task_profile(name)
        return cls(f"the task {profile.name}", Weights.stated(profile.needs), task=profile.iri)

    @classmethod
    def of_weights(cls, weights: Mapping[str, float]) -> "WeightSource":
        return cls(
            ",".join(f"{name}={weight:g}" for name, weight in weights.items()), Weights.stated(weights)
        )

    @classmethod
    def published_with(cls, reader: Reader, campaign: str) -> "WeightSource":
        if not (weights := published_weights(reader, read_summary(reader, campaign).campaign.iri)):
            raise OmkgError(
                f"{campaign} was not published with weights; give `survey=`, `weights=` or `task=`"
            )
        return cls("its published weights", Weights.stated(weights))


@dataclass(frozen=True)
class RankingOptions:
    """How the scores are read and combined."""

    # The campaign, which of its results count, and how its test cases are averaged.
    view: View
    aggregation: str = "mean"
    uncertain: bool = False
    seed: int = 0
    without: tuple[str, ...] = ()
    # By criterion: the measure that it stands for, and the direction of one that has none.
    measures: Mapping[str, str] = field(default_factory=dict)
    directions: Mapping[str, Direction] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.aggregation not in AGGREGATIONS:
            raise unknown("aggregation", self.aggregation, AGGREGATIONS)
        if self.view.aggregate not in ("micro", "mean"):
            raise OmkgError(f"a ranking averages the test cases by micro or mean, not {self.view.aggregate}")


def rank_for(
    reader: Reader,
    campaign: str,
    *,
    comparisons: Comparisons | None = None,
    task: str | None = None,
    without: Names = (),
    confidence: float = 0.5,
) -> Ranking:
    """For one person's best-worst comparisons, or a task profile, or else the published weights."""
    if comparisons is not None:
        weighting = WeightSource.of_fit(fit(single_answer(comparisons), Method()))
    else:
        weighting = WeightSource.of_task(task) if task else WeightSource.published_with(reader, campaign)
    return rank_systems(
        reader, weighting, RankingOptions(View.of(campaign), without=names(without)), confidence
    )[0]


def rank_systems(
    reader: Reader, weighting: WeightSource, options: RankingOptions, confidence: float
) -> tuple[Ranking, DecisionProblem, CriterionScores]:
    summary = read_summary(reader, options.view.campaigns[0])
    name, notes = summary.campaign.name, []
    if (
        weighting.task
        and not measure_for(summary, "automatic")
        and "automatic" not in map(key, options.measures)
    ):
        options = replace(options, without=(*options.without, "automatic"))
        notes.append(f"{name} does not say which systems are automatic, so that criterion is left out")
    criteria = _criteria(summary, weighting.weights.criteria, options)
    measures = tuple(criteria.values())
    board = criterion_scores(reader, summary, options.view, [*measures, *_counts(summary, measures, options)])
    left_out = [f"{system} is left out: {reason}" for system, reason in board.left_out.items()]
    if not board.scores:
        raise OmkgError("\n  ".join([f"no system of {name} can be ranked", *left_out[:10]]))
    if len(board.scores) > limits.RANKED_SYSTEMS:
        raise LimitError(f"at most {limits.RANKED_SYSTEMS} systems can be ranked; choose some with `where=`")
    weights = weighting.weights.only(list(criteria))
    problem = DecisionProblem(
        board.scores, measures, weights, options.aggregation, options.uncertain, options.seed
    )
    notes += [*left_out, *_remarks(problem, board)]
    return ranking(problem, f"{name} by {weighting.label}", board.left_out, notes, confidence), problem, board


def _criteria(
    summary: CampaignSummary, criteria: tuple[str, ...], options: RankingOptions
) -> dict[str, Measure]:
    """The measure for each criterion that counts."""

    def meant(name: str) -> str:
        """The criterion that an option names, in its own spelling or by its measure."""
        same = [c for c in criteria if key(c) == key(name)]
        measure = measure_for(summary, name)
        for criterion in same or [c for c in criteria if measure and measure_for(summary, c) == measure]:
            return criterion
        raise unknown("criterion", name, criteria)

    without = set(map(meant, options.without))
    told = {meant(name): measure for name, measure in options.measures.items()}
    directions = {meant(name): direction for name, direction in options.directions.items()}
    found: dict[str, Measure] = {}
    for criterion in (criterion for criterion in criteria if criterion not in without):
        if (measure := measure_for(summary, told.get(criterion, criterion))) is None:
            raise OmkgError(
                f"{summary.campaign.name} has no measure for {told.get(criterion, criterion)!r}. It has "
                f"{', '.join(summary.measures)}. Add it with `omkg measure` or `omkg import table`, name one "
                f'with `criteria={{"{criterion}": "MEASURE"}}`, or rank with `without="{criterion}"`'
            )
        if twin := next((other for other in found if found[other].id == measure.id), None):
            raise OmkgError(f"{twin} and {criterion} both stand for {measure.id}")
        found[criterion] = _directed(measure, directions.get(criterion))
    if not found:
        raise OmkgError("no criterion is left to rank by")
    return found


def _directed(measure: Measure, direction: Direction | None) -> Measure:
    if measure.direction != "neutral":
        if direction not in (None, measure.direction):
            raise OmkgError(f"{measure.id} is a {measure.direction}, not a {direction}")
        return measure
    if direction is None:
        raise OmkgError(f"is more {measure.id} better or worse? Say so with `benefit=` or `cost=`")
    return replace(measure, direction=direction)


def _counts(
    summary: CampaignSummary, measures: tuple[Measure, ...], options: RankingOptions
) -> list[Measure]:
    """The further measures that uncertain scores need."""
    if not options.uncertain:
        return []
    if not all(name in summary.measures for name in COUNTS):
        raise OmkgError(f"uncertain scores need tp, fp and fn, which {summary.campaign.name} does not have")
    if options.view.aggregate != "micro" or not any(map(is_sampled, measures)):
        raise OmkgError("uncertain scores need a micro-averaged criterion that follows from tp, fp and fn")
    return [MEASURES[name] for name in COUNTS if MEASURES[name] not in measures]


def _remarks(problem: DecisionProblem, board: CriterionScores) -> Iterator[str]:
    if board.with_gaps:
        yield f"missing or failed results count as empty alignments for {', '.join(board.with_gaps)}"
    zeros = [name for name, scaled in zip(problem.systems, problem.scaled, strict=True) if not scaled.all()]
    if zeros and problem.aggregation != "mean":
        yield f"one scaled score of 0 brings a {problem.aggregation} aggregate to 0: {', '.join(zeros)}"
