"""Executions in the graph: a public part, and one for the operator with all that may hold local paths."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta

from omkg.graph.alignments.cells import reference_iri
from omkg.graph.campaigns import Campaign
from omkg.graph.campaigns.observations import result_iri
from omkg.graph.campaigns.runs import StoredRun
from omkg.graph.change import Change
from omkg.graph.sparql.reader import OPERATOR, Reader
from omkg.graph.terms import Iri, node
from omkg.model.ontology import ALL
from omkg.model.oracle import Dialogue
from omkg.model.tool import Execution, RunLimits

_SEEDS = """SELECT DISTINCT ?name (?seed - ?repeat + 1 AS ?first) {
    ?run omkg:belongsTo $campaign .
    GRAPH ?run { ?run omkg:system ?system ; omkg:repeat ?repeat }
    ?run omkg:execution ?execution . ?execution omkg:repeatSeed ?seed . ?system rdfs:label ?name
} ORDER BY ?name"""


@dataclass(frozen=True)
class StoredExecution:
    """What decides whether a stored run has to be made again."""

    fingerprint: str
    status: str
    runtime: float
    peak_memory: int | None
    limits: RunLimits
    machine_memory: int
    seed: int | None


def put_execution(change: Change, campaign: Campaign, execution: Execution) -> None:
    # A run's IRI follows from its campaign and its key alone.
    run = StoredRun(campaign.iri, Iri(), Iri(), *execution.key)
    iri, outcome, machine = run.iri / "execution", execution.outcome, execution.machine
    started = datetime.fromisoformat(execution.started)
    public = {
        "prov:startedAtTime": started,
        "prov:endedAtTime": started + timedelta(seconds=outcome.runtime),
        "omkg:timeLimit": float(execution.limits.timeout),
        "omkg:memoryLimit": execution.limits.memory,
        "omkg:inputGiven": execution.with_input,
        "omkg:sharedCores": execution.shared_cores,
        "omkg:repeatSeed": execution.seed,
        "omkg:oracleErrorRate": execution.dialogue.error_rate if execution.dialogue else None,
        "omkg:machineSystem": machine.system,
        "omkg:machineProcessor": machine.processor,
        "omkg:machineCores": machine.cores,
        "omkg:machineMemory": machine.memory,
    }
    private = {
        "omkg:machineName": machine.host,
        "omkg:commandLine": outcome.command or None,
        "omkg:matcherParameters": execution.parameters or None,
        "omkg:matcherLog": outcome.log or None,
        "omkg:failureCause": outcome.cause or None,
        "omkg:fingerprint": execution.fingerprint,
    }
    link = node(run.iri, None, {"omkg:execution": iri})
    change.put(iri, [run.iri], node(iri, "omkg:Execution", public) + link)
    change.put(iri / "details", [iri, OPERATOR], node(iri, None, private))
    if execution.dialogue and execution.dialogue.answers:
        owners = [iri, reference_iri(campaign.tests[execution.test])]
        change.put(iri / "questions", owners, _questions(iri, execution.dialogue), standalone=True)


def _questions(execution: Iri, dialogue: Dialogue) -> Iterator[str]:
    for number, ((source, target, relation), said, truth) in enumerate(dialogue.answers, 1):
        facts = {
            "omkg:askedIn": execution,
            "omkg:questionNumber": number,
            # As text, because a matcher may ask about anything.
            "omkg:askedSource": source,
            "omkg:askedTarget": target,
            "omkg:askedRelation": relation,
            "omkg:oracleAnswer": said,
            "omkg:referenceAnswer": truth,
        }
        yield node(execution / "questions" / number, "omkg:OracleQuestion", facts)


def read_first_seeds(reader: Reader, campaign: Iri) -> dict[str, int]:
    """The seed from which each system's repeats count."""
    rows = reader.select(_SEEDS, campaign=campaign)
    return dict(zip(rows["name"], rows["first"], strict=True))


def read_execution(reader: Reader, run: StoredRun) -> StoredExecution | None:
    """None for a result that omkg did not make itself."""
    iri = run.iri / "execution"
    if not reader.has(iri / "details"):
        return None
    return StoredExecution(
        reader.value(iri, "omkg:fingerprint"),
        run.status,
        reader.value(result_iri(run, "runtime") / ALL, "omkg:runtime") or 0.0,
        reader.value(result_iri(run, "peak_memory") / ALL, "omkg:peakMemory"),
        RunLimits(reader.value(iri, "omkg:timeLimit"), reader.value(iri, "omkg:memoryLimit")),
        reader.value(iri, "omkg:machineMemory"),
        reader.value(iri, "omkg:repeatSeed"),
    )
