"""Running matchers on tracks."""

import re
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack
from dataclasses import replace
from fnmatch import fnmatchcase
from itertools import product
from pathlib import Path
from typing import Any, get_args

from omkg.execution.executor import executor
from omkg.formats.config.campaigns import read_plan
from omkg.formats.config.parameters import read_parameters
from omkg.formats.track.manifest import is_manifest
from omkg.formats.track.places import open_track
from omkg.graph.access import read_marks
from omkg.graph.campaigns import campaign_iri
from omkg.graph.campaigns.challenges import check_unfrozen
from omkg.graph.tools.registry import find_matcher
from omkg.graph.tracks.generation import seed_for
from omkg.matchers import command, kinds
from omkg.matchers.environment import Environment, named_variables
from omkg.matchers.function import BASELINE_PREFIX, BASELINES
from omkg.matchers.packages import packed
from omkg.measures.catalogue import ALWAYS, MeasureChoice, families_of, measure_names, resolve
from omkg.measures.families.interaction import HEADLINES
from omkg.model.errors import OmkgError, unknown
from omkg.model.location import StoreLike
from omkg.model.names import Names, check_name, names
from omkg.model.plan import CampaignPlan
from omkg.model.profile import Profile
from omkg.model.table import Table
from omkg.model.tool import Matcher, RunLimits
from omkg.model.track import Document, Track
from omkg.model.units import Amount, seconds, size_in_bytes
from omkg.scoring.batches import check_measurable
from omkg.scoring.inputs import NEEDS, MeasureInputs, budget_of
from omkg.scoring.preparing import check_track_rules, rules, stated_rules
from omkg.store.store import Store
from omkg.views.cube.answer import answer
from omkg.views.cube.efficiency import run_view
from omkg.views.cube.view import Aggregate
from omkg.workflows.campaigns.planning import Evaluation, plan_evaluation
from omkg.workflows.running import generate
from omkg.workflows.running.campaign import run_campaign, run_unaided
from omkg.workflows.running.grids import systems_of, with_grid
from omkg.workflows.running.journal import Journal
from omkg.workflows.running.scaling import tell_scaling
from omkg.workflows.running.schedule import Again
from omkg.workflows.running.seeds import first_seed
from omkg.workflows.running.taken import RECORDED, REPORTED

# A spec or a function for each name; or texts such as NAME=SPEC, a baseline's name or a registered tool's.
Matchers = Mapping[str, str | Callable[..., Any]] | Iterable[str]
TOOL_PREFIX = "tool:"


def run(
    track: str | Path,
    campaign: str | None = None,
    matchers: Matchers = (),
    *,
    parameters: Mapping[str, Any] | str | Path | None = None,
    grid: Mapping[str, Any] | None = None,
    tests: Names = (),
    timeout: float | str | None = None,
    memory: int | str | None = None,
    repeat: int | None = None,
    seed: int | None = None,
    oracle: float | None = None,
    parallel: int | None = None,
    input: bool | None = None,
    again: Again = "none",
    profile: str | Path | Profile | None = None,
    columns: Mapping[str, str] | None = None,
    skip_unmet_rules: bool = False,
    measures: MeasureChoice = (),
    by: Names = "system",
    aggregate: Aggregate = "headline",
    blind: bool = False,
    private: bool = False,
    reasoner_timeout: Amount | None = None,
    reasoner_memory: Amount | None = None,
    env: Names | Mapping[str, str] = (),
    seals_client: str | Path | None = None,
    scheduler: str | None = None,
    store: StoreLike = None,
) -> Table:
    """Run the matchers on a track, or do what a campaign file says; then score, store and tabulate.

    Arguments take precedence over the file. Finished runs are kept, so a second call does only what is left.
    `env` names environment variables, or gives them as NAME=VALUE; in a blind run, matchers get few others.
    `grid` has the levels of each FACTOR or MATCHER.FACTOR, and makes a system of each combination.
    `seed` is that of the first repeat. `oracle` is the error rate of a simulated user whom matchers may ask.

    >>> omkg.run("demo/libraries", "trial", ["equal-names"], tests="town-campus")["system"]
    ['equal-names']
    """
    if again not in get_args(Again):
        raise unknown("choice for again", str(again), get_args(Again))
    plan = (
        read_plan(Document.at(track))
        if Path(track).suffix.lower() == ".toml" and not is_manifest(Path(track))
        else CampaignPlan(tracks=(Path(track),))
    )
    stated: dict[str, Any] = {
        "name": campaign,
        "repeat": repeat,
        "seed": seed,
        "oracle": oracle,
        "parallel": parallel,
        "input": input,
        "profile": profile,
        "columns": columns,
        "skip_unmet_rules": skip_unmet_rules,
    }
    stated |= {"tests": names(tests) or None, "seals_client": seals_client}
    plan = replace(
        plan,
        matchers={**plan.matchers, **{matcher.name: (matcher, Path()) for matcher in _given(matchers)}},
        measures=names([*plan.measures, *measure_names(measures)]),
        limits=RunLimits(
            plan.limits.timeout if timeout is None else seconds(timeout),
            plan.limits.memory if memory is None else size_in_bytes(memory),
        ),
        budget=budget_of(reasoner_timeout, reasoner_memory),
        env=named_variables([env] if isinstance(env, str) else env),
        blind=plan.blind or blind,
        private=plan.private or private,
        **{key: value for key, value in stated.items() if value is not None},
    )
    common = read_parameters(Document.at(parameters)) if isinstance(parameters, str | Path) else parameters
    home, view = Store.at(store), run_view(by, aggregate)
    campaigns = _carry_out(with_grid(plan, grid or {}), common or {}, home, scheduler, again)
    return answer(home.read(), replace(view, campaigns=campaigns))


def _carry_out(
    plan: CampaignPlan, common: Mapping[str, Any], home: Store, scheduler: str | None, again: Again
) -> tuple[str, ...]:
    """All that can be checked is checked before the first run."""
    if not plan.name:
        raise OmkgError("name the campaign")
    if not plan.matchers or not (plan.tracks or plan.generate):
        raise OmkgError(f"there is no {'track' if plan.matchers else 'matcher'} to run")
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="omkg-")))
        matchers = [
            packed(_ready(matcher, folder, plan, common, home), scratch / str(number))
            for number, (matcher, folder) in enumerate(plan.matchers.values())
        ]
        systems = systems_of(matchers, {*ALWAYS, *REPORTED, *_measure_ids(plan)})
        for matcher in matchers:
            _check(matcher, plan, is_local=not scheduler)
        workers = stack.enter_context(executor(scheduler))
        evaluations = _evaluations(plan, list(_tracks(plan, home, scratch, stack)), home)
        # Makes the store, so that one that cannot be written is known now.
        with home.write() as change:
            for evaluation, system in product(evaluations, systems):
                check_unfrozen(change.reader, evaluation.campaign.name, system.name)
        for evaluation in evaluations:
            journal = Journal.of(home.folder, evaluation.campaign.name)
            seeded = replace(plan, seed=first_seed(plan, systems, evaluation, home.read(), journal))
            run_unaided(home, evaluation, seeded, systems, workers, again)
            run_campaign(home, evaluation, seeded, systems, workers, again)
            tell_scaling(home, evaluation)
    return tuple(evaluation.campaign.name for evaluation in evaluations)


def _check(matcher: Matcher, plan: CampaignPlan, *, is_local: bool) -> None:
    """What a cluster's workers have installed cannot be seen from here."""
    kind = kinds.kind_of(matcher)
    with kinds.about(matcher):
        if plan.oracle is not None:
            kinds.check_reaches_oracle(matcher, plan.parallel)
        if is_local and kind.name == "command":
            variables = {*Environment(plan.blind, plan.env).variables(""), "PWD", "TMPDIR"}
            command.check_placeholders(matcher.spec, variables, matcher.grid)
        if is_local:
            kind.check(matcher)


def _measure_ids(plan: CampaignPlan) -> list[str]:
    chosen = [measure.id for measure in resolve(plan.measures)]
    return [*chosen, *RECORDED, *(HEADLINES if plan.oracle is not None else ())]


def _given(matchers: Matchers) -> Iterator[Matcher]:
    texts = [matchers] if isinstance(matchers, str) else matchers
    pairs = list(matchers.items() if isinstance(matchers, Mapping) else map(_named, texts))
    for name, spec in pairs:
        if sum(name == other for other, _ in pairs) > 1:
            raise OmkgError(f"two matchers are named {name}")
        yield kinds.of_function(name, spec) if callable(spec) else Matcher(name, str(spec))


def _named(text: str) -> tuple[str, str]:
    name, is_named, spec = text.partition("=")
    if is_named and not re.search(r"[$/]|\s-", name):
        return name.strip(), spec
    if re.search(r"[\s/$]", text):
        raise OmkgError(f"give the matcher a name, as in NAME={text}")
    return text.removeprefix(BASELINE_PREFIX).removeprefix(TOOL_PREFIX), text


def _ready(
    matcher: Matcher, folder: Path, plan: CampaignPlan, common: Mapping[str, Any], home: Store
) -> Matcher:
    check_name("matcher", matcher.name)
    reference = matcher.spec.strip().removeprefix(TOOL_PREFIX)
    found = (
        None if reference in BASELINES else find_matcher(home.read(or_empty=True), home.file_store, reference)
    )
    if found:
        tool, folder = found
        name = tool.name if matcher.name == reference and "@" not in reference else matcher.name
        matcher = replace(
            tool, name=name, parameters={**tool.parameters, **matcher.parameters}, grid=matcher.grid
        )
    elif matcher.spec.startswith(TOOL_PREFIX) or (
        matcher.spec == matcher.name and reference not in BASELINES
    ):
        raise OmkgError(
            f"{reference} is no baseline ({', '.join(BASELINES)}) and no registered tool. Use NAME=SPEC"
        )
    matcher = replace(kinds.located(matcher, folder), parameters={**matcher.parameters, **common})
    return kinds.with_seals_client(matcher, plan.seals_client)


def _tracks(plan: CampaignPlan, home: Store, scratch: Path, stack: ExitStack) -> Iterator[Track]:
    roles = rules(plan.profile or "default", None, plan.columns).columns
    for path in plan.tracks:
        yield stack.enter_context(open_track(path, roles))
    for number, (name, generation) in enumerate(plan.generate.items()):
        if name in plan.unseeded:
            generation = replace(generation, seed=_seed(plan, name, home))
        generate.write(generation, folder := scratch / f"track-{number}")
        yield replace(stack.enter_context(open_track(folder)), name=name)


def _seed(plan: CampaignPlan, track: str, home: Store) -> int:
    with home.write() as change:
        iri = campaign_iri(change.base, _campaign_name(plan, track))
        marked = {mark.resource for mark in read_marks(change.reader)} & {iri, change.base / "track" / track}
        return seed_for(change, iri, withheld=plan.blind or plan.private or bool(marked))


def _campaign_name(plan: CampaignPlan, track: str) -> str:
    return f"{plan.name}-{track}" if len(plan.tracks) + len(plan.generate) > 1 else plan.name


def _evaluations(plan: CampaignPlan, tracks: list[Track], home: Store) -> list[Evaluation]:
    """A campaign has one track, so several tracks make several campaigns."""
    if len({track.name for track in tracks}) < len(tracks):
        raise OmkgError("two tracks have the same name")
    known = [case.name for track in tracks for case in track.cases]
    for pattern in plan.tests:
        if not any(fnmatchcase(name, pattern) for name in known):
            raise unknown("test case", pattern, known)
    chosen, evaluations = resolve(plan.measures), []
    if any("sample" in family.needs for family in families_of(chosen)):
        raise OmkgError(f"sampled measures need {NEEDS['sample']}. Add them afterwards with `omkg measure`")
    inputs = MeasureInputs(plan.budget, measures=chosen)
    reader = home.read(or_empty=True)
    description = plan.workflow and plan.workflow.description
    for track in tracks:
        cases = [case for case in track.cases if any(fnmatchcase(case.name, p) for p in plan.tests or ["*"])]
        if cases:
            name = _campaign_name(plan, track.name)
            track = replace(track, cases=tuple(cases))
            check_measurable(chosen, track)
            profile = stated_rules(
                plan.profile, None, plan.columns, None, (), plan.skip_unmet_rules, track=track
            )
            if profile:
                check_track_rules(profile, cases)
            if plan.oracle is not None and (bare := [case.name for case in cases if not case.reference]):
                raise OmkgError(f"the case {bare[0]} has no reference for an oracle to answer from")
            ids = _measure_ids(plan)
            evaluations.append(
                replace(
                    plan_evaluation(reader, name, track, profile, ids, None, description or None),
                    inputs=inputs,
                )
            )
    return evaluations
