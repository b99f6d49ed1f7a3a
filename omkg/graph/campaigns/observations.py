"""Results as Data Cube observations."""

from collections.abc import Mapping, Sequence

from omkg.graph.campaigns.runs import StoredRun
from omkg.graph.change import Change
from omkg.graph.sparql.reader import Reader
from omkg.graph.terms import Iri, known, node, now
from omkg.graph.vocabulary.measures import put_measure
from omkg.model.measure import Bound, Scores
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
) -> None:
    """With a citation the values are published ones. With no observations, it records that none apply."""
    iri = result_iri(run, cube)
    origin = "harvested" if harvested else "computed" if citation is None else "published"
    activity = {
        "prov:used": run.iri,
        "prov:endedAtTime": now(),
        "omkg:softwareVersion": VERSION,
        "omkg:origin": origin,
        "dcterms:bibliographicCitation": citation or None,
    }
    described = [_observation(change, run, observation, iri, origin) for observation in observations]
    change.put(iri, [run.iri], [node(iri, "omkg:Measurement, prov:Activity", activity), *described])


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
    values, bounds = observation.scores.values, observation.scores.bounds
    for measure in observation.measures:
        value = values[measure.id]
        facts[properties[measure.id]] = int(value) if measure.integer and value % 1 == 0 else float(value)
    for side, name in _BOUNDS.items():
        facts[f"omkg:{name}"] = [properties[key] for key in properties if bounds.get(key) == side]
    return node(activity / observation.kind, "qb:Observation", facts)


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
        change.put(dataset, [campaign], statements)
    return dataset, properties
