"""The VoID and DCAT description of a served repository."""

from collections.abc import Mapping

from omkg.graph.campaigns import campaign_names
from omkg.graph.sparql.reader import Reader
from omkg.graph.terms import Iri, node
from omkg.model.namespaces import PREFIXES

_VOCABULARIES = ("omkg", "align", "qb", "prov", "dcat", "doap", "spdx")
# The files of a static site that hold all its graphs, and this description.
SITE_DUMP, SITE_VOID = "dump.nq.gz", "void.ttl"
_MEDIA_TYPES = Iri("https://www.iana.org/assignments/media-types")


def describe_catalogue(
    reader: Reader, address: str, dumps: Mapping[str, str], *, static: bool = False
) -> str:
    """Turtle. `dumps` gives the media type of each dump, by its place below the address."""
    base, endpoint = reader.base, None if static else Iri(f"{address}/sparql")
    campaigns = campaign_names(reader)
    rights = {name: reader.values(base, name) for name in ("dcterms:license", "dcterms:publisher")}
    files = {Iri(f"{address}/{name}"): media_type for name, media_type in dumps.items()}
    facts = {
        "void:sparqlEndpoint": endpoint,
        "void:dataDump": list(files),
        "void:uriSpace": str(base),
        "void:vocabulary": [Iri(PREFIXES[prefix]) for prefix in _VOCABULARIES],
        "void:subset": list(campaigns.values()),
        "dcat:dataset": list(campaigns.values()),
        "dcat:distribution": list(files),
        "dcat:service": endpoint,
        "dcterms:conformsTo": Iri(f"{address}/shapes/index.html" if static else f"{address}/shapes"),
        "rdfs:seeAlso": reader.select("SELECT ?tool { ?tool a omkg:Tool }").column("tool"),
    }
    statements = [
        reader.text(base),
        node(base, "void:Dataset, dcat:Catalog, dcat:Dataset", facts),
    ]
    if endpoint:
        statements.append(
            node(endpoint, "dcat:DataService", {"dcat:endpointURL": endpoint, "dcat:servesDataset": base})
        )
    for url, media_type in files.items():
        about = {
            "dcat:downloadURL": url,
            "dcat:mediaType": Iri(f"{_MEDIA_TYPES}/{media_type}"),
            "dcat:compressFormat": Iri(f"{_MEDIA_TYPES}/application/gzip") if url.endswith(".gz") else None,
        }
        statements.append(node(url, "dcat:Distribution", {**about, **rights}))
    for name, iri in campaigns.items():
        own = reader.value(iri, "omkg:origin") == "computed"
        statements.append(
            node(iri, "void:Dataset, dcat:Dataset", {"dcterms:title": name, **(rights if own else {})})
        )
    return "".join(statements)
