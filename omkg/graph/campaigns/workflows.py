"""Campaign files in the graph."""

from omkg.graph.change import Change
from omkg.graph.sparql.reader import OPERATOR
from omkg.graph.terms import Iri, checksum_of, known, node, now
from omkg.model.digests import text_digest
from omkg.model.plan import Workflow

_LATEST = """SELECT ?iri {
    ?iri rdfs:label $name ; a omkg:Workflow
    FILTER NOT EXISTS { ?later dcat:previousVersion ?iri }
} ORDER BY ?iri"""


def put_workflow(change: Change, workflow: Workflow) -> Iri:
    """A change to the file, or to one that it includes, makes a new version."""
    parts = [put_workflow(change, part) for part in workflow.parts]
    version = text_digest(" ".join([workflow.sha256, *(part[-12:] for part in parts)]), 12)
    iri = change.base / "workflow" / workflow.name / version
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
    return iri


def link_workflow(change: Change, campaign: Iri, workflow: Iri) -> None:
    iri = campaign / "workflow" / workflow[-12:]
    if not change.has(iri):
        change.put(iri, [campaign, workflow], node(campaign, None, {"omkg:workflow": workflow}))
