"""Results that were replaced. They keep their file and their values, outside every cube, for the operator alone."""

from datetime import datetime
from itertools import count

from omkg.graph.campaigns.runs import StoredRun
from omkg.graph.change import Change
from omkg.graph.sparql.reader import OPERATOR
from omkg.graph.terms import checksum_of, node, now
from omkg.model.track import MISSING

_VALUES = """SELECT * {
    ?result prov:wasInformedBy $run .
    GRAPH ?result { ?result prov:endedAtTime ?time . ?o omkg:entityKind omkg:AllEntities ; ?property ?value }
    ?property omkg:direction ?direction ; dcterms:identifier ?id
    BIND (EXISTS { ?o omkg:lowerBoundOn|omkg:upperBoundOn ?property } AS ?bounded)
}"""


def keep_earlier(change: Change, run: StoredRun) -> None:
    """Keep the stored run as it is now, before the change replaces it. Values that are only bounds are left out."""
    reader = change.reader
    status = reader.value(run.iri, "omkg:status")
    if status in (None, MISSING):
        return
    iri = next(iri for number in count(1) if not reader.has(iri := run.iri / "earlier" / number))
    rows = reader.select(_VALUES, run=run.iri)
    values = {
        iri / row["id"]: {"dcterms:identifier": row["id"], "rdf:value": row["value"]}
        for row in rows
        if not row["bounded"]
    }
    facts = {
        "omkg:campaignName": reader.value(run.campaign, "rdfs:label"),
        "omkg:systemName": run.system_name,
        "omkg:testName": run.test_name,
        "omkg:earlierRepeat": run.repeat,
        "omkg:earlierStatus": status,
        "omkg:earlierTestVersion": reader.value(run.test, "dcat:version"),
        "omkg:earlierValue": list(values),
        "prov:generatedAtTime": datetime.fromisoformat(min(rows["time"])) if rows else None,
        "prov:invalidatedAtTime": now(),
    }
    described = [
        node(iri, "omkg:EarlierResult", facts),
        *(node(each, None, said) for each, said in values.items()),
    ]
    sha256 = reader.value(run.iri / "checksum", "spdx:checksumValue")
    change.put(
        iri, [run.campaign, run.system, OPERATOR], [*described, checksum_of(iri, sha256) if sha256 else ""]
    )
