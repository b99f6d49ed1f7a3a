"""A system's factors in the graph. Each belongs to the system alone, and so is as public as that is."""

from collections.abc import Mapping

from omkg.graph.change import Change
from omkg.graph.sparql.text import Source
from omkg.graph.terms import Iri, node
from omkg.model.errors import OmkgError
from omkg.model.factors import Level, level_of

_FACTORS = """SELECT ?system ?name ?level {
    GRAPH ?factor { ?system omkg:factor ?factor . ?factor rdfs:label ?name ; omkg:level ?level }
    FILTER EXISTS { GRAPH ?run { ?run omkg:system ?system ; omkg:campaign $campaign } }
} ORDER BY ?name ?level"""


def put_factors(change: Change, system: Iri, factors: Mapping[str, str]) -> None:
    for name, text in factors.items():
        iri, level = system / "factor" / name, level_of(text)
        if not change.has(iri):
            described = node(iri, "omkg:Factor", {"rdfs:label": name, "omkg:level": level})
            change.put(iri, [system], node(system, None, {"omkg:factor": iri}) + described)
        elif (stored := change.reader.value(iri, "omkg:level")) not in (None, level):
            raise OmkgError(
                f"{change.reader.value(system, 'rdfs:label')} has the {name} {stored}, not {text}"
            )


def read_factors(source: Source, campaign: Iri) -> dict[Iri, dict[str, Level]]:
    """Those of each system of the campaign that has any."""
    factors: dict[Iri, dict[str, Level]] = {}
    for row in source.select(_FACTORS, campaign=campaign):
        factors.setdefault(row["system"], {})[row["name"]] = row["level"]
    return factors
