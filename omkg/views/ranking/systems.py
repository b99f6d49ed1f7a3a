"""From a campaign and some weights to a ranking. Nothing here writes to the store."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from omkg.formats.config.task_profiles import task_profile
from omkg.formats.tabular.spellings import key
from omkg.graph.campaigns import Campaign
from omkg.graph.preferences.weights import published_weights
from omkg.graph.sparql.reader import Reader
from omkg.measures.aggregation import HEADLINE
from omkg.measures.catalogue import MEASURES
from omkg.model import limits
from omkg.model.errors import LimitError, OmkgError, unknown
from omkg.model.measure import Direction, Measure
from omkg.model.names import check_choice
from omkg.model.survey import Survey
from omkg.model.weights import AGGREGATIONS, Method
from omkg.ranking.ecp import COUNTS, is_sampled
from omkg.ranking.problem import DecisionProblem
from omkg.ranking.weights import Fit, Weights, fit
from omkg.views.cube.summary import CampaignSummary, read_summary
from omkg.views.cube.view import View
from omkg.views.ranking.criteria import CriterionScores, criterion_scores, measure_for
from omkg.views.ranking.tables import Ranking, ranking


@dataclass(frozen=True)
class RankingRequest:
    """The arguments of `rank`, as values that JSON can hold."""

    campaign: str
    # Where the weights come from. With none of the three, they are those that the campaign was published with.
    survey: str | None = None
    weights: Mapping[str, float] | None = None
    task: str | None = None
    engine: str = Method.engine
    gamma_prior: Sequence[float] = Method.gamma_prior
    seed: int = Method.seed
    # By expert, where it is not what the survey says.
    importance: Mapping[str, float] = field(default_factory=dict)
    aggregation: str = "mean"
    uncertain: bool = False
    where: Sequence[str] = ()
    average: str = HEADLINE
    without: Sequence[str] = ()
    # By criterion: the measure that it stands for, and the direction of one that has none.
    criteria: Mapping[str, str] = field(default_factory=dict)
    directions: Mapping[str, Direction] = field(default_factory=dict)

    def __post_init__(self) -> None:
        check_choice("aggregation", self.aggregation, AGGREGATIONS)
        if self.view.aggregate not in (HEADLINE, "micro", "mean"):
            raise OmkgError(f"a ranking averages the test cases by micro or mean, not {self.view.aggregate}")

    @property
    def view(self) -> View:
        return View.of(self.campaign, where=self.where, aggregate=self.average)

    def average_in(self, campaign: Campaign) -> str:
        """Micro or mean."""
        if self.view.aggregate != HEADLINE:
            return self.view.aggregate
        return "mean" if campaign.headline == "macro" else "micro"

    @property
    def method(self) -> Method:
        return Method(self.engine, tuple(self.gamma_prior), self.seed)  # type: ignore[arg-type]


@dataclass(frozen=True)
class WeightSource:
    """Weights, and where they came from."""

    label: str
    weights: Weights
    fit: Fit | None = None
    # The task profile's IRI, if they are one's.
    task: str | None = None


@dataclass(frozen=True)
class RankedSystems:
    title: str
    source: WeightSource
    scores: CriterionScores
    problem: DecisionProblem
    notes: tuple[str, ...]

    def tables(self, confidence: float = 0.5) -> Ranking:
        return ranking(self.problem, self.title, self.scores.left_out, self.notes, confidence)


def weights_for(reader: Reader, request: RankingRequest, survey: Survey | None = None) -> WeightSource:
    """The survey's weights, if there is one, or else those that the request names."""
    if survey:
        found = fit(survey.with_importance(request.importance), request.method)
        return WeightSource(f"the survey {survey.name}", found.weights, found)
    if request.weights is not None:
        label = ",".join(f"{name}={weight:g}" for name, weight in request.weights.items())
        return WeightSource(label, Weights.stated(request.weights))
    if request.task:
        profile = task_profile(request.task)
        return WeightSource(f"the task {profile.name}", Weights.stated(profile.needs), task=profile.iri)
    if not (weights := published_weights(reader, read_summary(reader, request.campaign).campaign.iri)):
        raise OmkgError(
            f"{request.campaign} was not published with weights; give `survey=`, `weights=` or `task=`"
        )
    return WeightSource("its published weights", Weights.stated(weights))


def rank_systems(reader: Reader, request: RankingRequest, source: WeightSource) -> RankedSystems:
    summary = read_summary(reader, request.campaign)
    name, notes = summary.campaign.name, []
    if (
        source.task
        and not measure_for(summary, "automatic")
        and "automatic" not in map(key, request.criteria)
    ):
        request = replace(request, without=(*request.without, "automatic"))
        notes.append(f"{name} does not say which systems are automatic, so that criterion is left out")
    criteria = _criteria(summary, source.weights.criteria, request)
    measures = tuple(criteria.values())
    board = criterion_scores(reader, summary, request.view, [*measures, *_counts(summary, measures, request)])
    left_out = [f"{system} is left out: {reason}" for system, reason in board.left_out.items()]
    if not board.scores:
        raise OmkgError("\n  ".join([f"no system of {name} can be ranked", *left_out[:10]]))
    if len(board.scores) > limits.RANKED_SYSTEMS:
        raise LimitError(f"at most {limits.RANKED_SYSTEMS} systems can be ranked; choose some with `where=`")
    weights = source.weights.only(list(criteria))
    problem = DecisionProblem(
        board.scores, measures, weights, request.aggregation, request.uncertain, request.seed
    )
    notes += [*left_out, *_remarks(problem, board)]
    return RankedSystems(f"{name} by {source.label}", source, board, problem, tuple(notes))


def _criteria(
    summary: CampaignSummary, criteria: tuple[str, ...], request: RankingRequest
) -> dict[str, Measure]:
    """The measure for each criterion that counts."""

    def meant(name: str) -> str:
        """The criterion that an option names, in its own spelling or by its measure."""
        same = [c for c in criteria if key(c) == key(name)]
        measure = measure_for(summary, name)
        for criterion in same or [c for c in criteria if measure and measure_for(summary, c) == measure]:
            return criterion
        raise unknown("criterion", name, criteria)

    without = set(map(meant, request.without))
    told = {meant(name): measure for name, measure in request.criteria.items()}
    directions = {meant(name): direction for name, direction in request.directions.items()}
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
    summary: CampaignSummary, measures: tuple[Measure, ...], request: RankingRequest
) -> list[Measure]:
    """The further measures that uncertain scores need."""
    if not request.uncertain:
        return []
    if not all(name in summary.measures for name in COUNTS):
        raise OmkgError(f"uncertain scores need tp, fp and fn, which {summary.campaign.name} does not have")
    if request.average_in(summary.campaign) != "micro" or not any(map(is_sampled, measures)):
        raise OmkgError("uncertain scores need a micro-averaged criterion that follows from tp, fp and fn")
    return [MEASURES[name] for name in COUNTS if MEASURES[name] not in measures]


def _remarks(problem: DecisionProblem, board: CriterionScores) -> Iterator[str]:
    if board.with_gaps:
        yield f"missing or failed results count as empty alignments for {', '.join(board.with_gaps)}"
    zeros = [name for name, scaled in zip(problem.systems, problem.scaled, strict=True) if not scaled.all()]
    if zeros and problem.aggregation != "mean":
        yield f"one scaled score of 0 brings a {problem.aggregation} aggregate to 0: {', '.join(zeros)}"
