"""How test data and results came about: the generator's configuration, and campaign files."""

import hashlib
from collections.abc import Mapping

from omkg.graph.access import content, set_private
from omkg.graph.change import Change
from omkg.graph.reader import OPERATOR
from omkg.graph.terms import Iri, checksum_of, known, node, now
from omkg.model.generation import BENCHMARK, Manifest
from omkg.model.plan import Workflow

_LATEST = """SELECT ?iri {
    ?iri rdfs:label $name ; a omkg:Workflow
    FILTER NOT EXISTS { ?later dcat:previousVersion ?iri }
} ORDER BY ?iri"""


def put_generation(
    change: Change, track: Iri, manifest: Manifest, tests: Mapping[str, Iri], references: list[str]
) -> None:
    """The seed would let anyone make a blind reference again, so it is as private as the references."""
    cases = {tests[case.name]: case for case in manifest.cases}
    iri = track / "generation" / _digest(manifest.configuration, *cases)
    if change.has(iri):
        return
    facts = {
        "omkg:generatorSeries": manifest.series,
        "dcterms:description": manifest.description,
        "omkg:generatorConfiguration": manifest.configuration,
    }
    links = [node(test, None, {"prov:wasGeneratedBy": iri}) for test in cases]
    change.put(iri, [*cases, *map(content, references)], [node(iri, "omkg:TestGeneration", facts), *links])
    for test, case in cases.items():
        # A numbered test has its group from its number, like those of the published benchmark.
        numbered = manifest.series == BENCHMARK and case.name[:1].isdigit()
        facts_of_case = {
            "dcterms:description": case.description,
            "omkg:testGroup": None if numbered else case.group,
        }
        change.put(test / "generated", [test], node(test, None, facts_of_case))


def put_workflow(change: Change, workflow: Workflow, private: bool = False) -> Iri:
    """A change to the file, or to one that it includes, makes a new version."""
    parts = [put_workflow(change, part, private) for part in workflow.parts]
    iri = change.base / "workflow" / workflow.name / _digest(workflow.sha256, *(part[-12:] for part in parts))
    if change.has(iri):
        return iri
    facts = {
        "rdfs:label": workflow.name,
        "dcterms:description": workflow.description or None,
        "dcterms:creator": workflow.creator or None,
        "dcterms:created": now(),
        "omkg:classification": known(f"omkg:{workflow.classification.title()}Level"),
        "omkg:subworkflow": parts,
        "dcat:previousVersion": change.reader.select(_LATEST, name=workflow.name).column("iri")[:1],
    }
    change.put(iri, [], node(iri, "omkg:Workflow", facts) + checksum_of(iri, workflow.sha256))
    text = {"omkg:workflowDefinition": workflow.text}
    change.put(iri / "definition", [iri, OPERATOR], node(iri, None, text))
    if private:
        set_private(change, iri)
    return iri


def link_workflow(change: Change, campaign: Iri, workflow: Iri) -> None:
    iri = campaign / "workflow" / workflow[-12:]
    if not change.has(iri):
        change.put(iri, [campaign, workflow], node(campaign, None, {"omkg:workflow": workflow}))


def _digest(*parts: str) -> str:
    return hashlib.sha256(" ".join(parts).encode()).hexdigest()[:12]
