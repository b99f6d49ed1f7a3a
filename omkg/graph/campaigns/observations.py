"""Results as Data Cube observations."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from omkg.graph.campaigns.runs import StoredRun
from omkg.graph.change import Change
from omkg.graph.sparql.reader import Reader
from omkg.graph.terms import Iri, known, node, now
from omkg.graph.vocabulary.measures import measure_graphs, put_measure
from omkg.measures.catalogue import lender_of
from omkg.model.measure import Bound, Measure, Scores
from omkg.model.ontology import ALL, CLASS, INSTANCE, PROPERTY
from omkg.model.run import Observation
from omkg.model.version import VERSION

KIND_IRIS = {
    ALL: known("omkg:AllEntities"),
    CLASS: known("omkg:Classes"),
    PROPERTY: known("omkg:Properties"),
    INSTANCE: known("omkg:Instances"),
}
_DIMENSIONS = ("campaign", "system", "test", "entityKind", "run")
_BOUNDS: dict[Bound, str] = {"lower": "lowerBoundOn", "upper": "upperBoundOn"}
_SIDES = {known(f"omkg:{name}"): side for side, name in _BOUNDS.items()}


def result_iri(run: StoredRun, cube: str) -> Iri:
    """The graph of a run's observations in one cube, and the activity that made them."""
    return run.iri / "result" / cube


def read_scores(
    reader: Reader, run: StoredRun, cube: str, kind: str, properties: Mapping[str, Iri]
) -> Scores | None:
    """The values of one observation, whose measures have these properties. None if the run has none."""
    ids = {iri: name for name, iri in properties.items()}
    values, bounds = {}, {}
    for predicate, value in reader.facts(result_iri(run, cube) / kind):
        if predicate in ids:
            values[ids[predicate]] = value
        elif predicate in _SIDES and value in ids:
            bounds[ids[value]] = _SIDES[predicate]
    return Scores(values, bounds) if values else None


def put_observations(
    change: Change,
    run: StoredRun,
    cube: str,
    observations: Sequence[Observation],
    *,
    citation: str | None = None,
    harvested: bool = False,
    rests_on: Sequence[Iri] = (),
) -> None:
    """With a citation the values are published ones. With no observations, it records that none apply.

    `rests_on` names graphs besides the run's that the values follow from.
    """
    iri = result_iri(run, cube)
    origin = "harvested" if harvested else "computed" if citation is None else "published"
    activity = {
        "prov:wasInformedBy": run.iri,
        "prov:endedAtTime": now(),
        "omkg:softwareVersion": VERSION,
        "omkg:origin": origin,
        "dcterms:bibliographicCitation": citation or None,
    }
    stored = map(_without_borrowed, observations) if origin == "computed" else observations
    described = [_observation(change, run, observation, iri, origin) for observation in stored]
    change.put(
        iri, [run.iri, *rests_on], [node(iri, "omkg:Measurement, prov:Activity", activity), *described]
    )


def _without_borrowed(observation: Observation) -> Observation:
    """A count that several families use is stored once, so that no sum over observations has it twice."""
    own = [measure for measure in observation.measures if not lender_of(measure, observation.cube)]
    return replace(observation, measures=tuple(own))


def _observation(change: Change, run: StoredRun, observation: Observation, activity: Iri, origin: str) -> str:
    dataset, properties = _put_cube(change, run.campaign, observation, origin)
    facts: dict[str, object] = {
        "qb:dataSet": dataset,
        "omkg:campaign": run.campaign,
        "omkg:system": run.system,
        "omkg:test": run.test,
        "omkg:entityKind": KIND_IRIS[observation.kind],
        "omkg:run": run.iri,
        "prov:wasGeneratedBy": activity,
    }
    values = {properties[m.id]: number_of(m, observation.scores.values[m.id]) for m in observation.measures}
    bounds = {
        properties[name]: side for name, side in observation.scores.bounds.items() if name in properties
    }
    return node(
        activity / observation.kind,
        "qb:Observation",
        dict([*facts.items(), *values.items(), *bound_facts(bounds).items()]),
    )


def number_of(measure: Measure, value: float) -> float:
    """The value in the datatype of the measure's property."""
    return int(value) if measure.integer and value % 1 == 0 else float(value)


def bound_facts(bounds: Mapping[Iri, str]) -> dict[str, list[Iri]]:
    """The statements that name the properties whose values are bounds. An "inexact" one is named as both."""
    return {
        f"omkg:{name}": [iri for iri in bounds if bounds[iri] in (side, "inexact")]
        for side, name in _BOUNDS.items()
    }


def _put_cube(
    change: Change, campaign: Iri, observation: Observation, origin: str
) -> tuple[Iri, dict[str, Iri]]:
    """Totals and their parts by kind are separate data sets, so that no sum counts a cell twice."""
    dataset = campaign / ("cube" if observation.kind == ALL else "cube-by-kind") / observation.cube
    properties = {measure.id: put_measure(change, measure) for measure in observation.measures}
    if not change.has(dataset):
        structure = dataset / "structure"
        components = {name: ("qb:dimension", known(f"omkg:{name}")) for name in _DIMENSIONS}
        components |= {name: ("qb:attribute", known(f"omkg:{name}")) for name in _BOUNDS.values()}
        components |= {f"measure-{name}": ("qb:measure", iri) for name, iri in properties.items()}
        facts = {
            "rdfs:label": observation.cube,
            "qb:structure": structure,
            "dcterms:isPartOf": campaign,
            "omkg:byKind": observation.kind != ALL,
            "omkg:origin": origin,
        }
        statements = [
            node(dataset, "qb:DataSet", facts),
            node(
                structure, "qb:DataStructureDefinition", {"qb:component": [structure / c for c in components]}
            ),
            *(
                node(structure / c, "qb:ComponentSpecification", dict([said]))
                for c, said in components.items()
            ),
        ]
        change.put(dataset, [campaign, *measure_graphs(change, properties)], statements)
    return dataset, properties
