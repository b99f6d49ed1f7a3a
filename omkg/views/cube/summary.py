"""What a campaign holds: the few facts from which a view's query is planned."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from omkg.graph.campaigns import Campaign, read_campaign
from omkg.graph.campaigns.published import PUBLISHED_CUBE
from omkg.graph.sparql.text import Source
from omkg.graph.terms import Iri
from omkg.graph.tools.factors import read_factors
from omkg.graph.vocabulary.measures import measure_at
from omkg.model.factors import Level
from omkg.model.measure import Measure
from omkg.model.track import OK, STATUSES
from omkg.views.cube.dimensions import Factors, factor_dimensions

_CUBES = """SELECT ?dataset ?name ?by_kind ?property { GRAPH ?dataset {
    ?dataset dcterms:isPartOf $campaign ; rdfs:label ?name ; omkg:byKind ?by_kind ; qb:structure ?structure .
    ?structure qb:component ?component . ?component qb:measure ?property
} } ORDER BY ?dataset ?property"""
# Of every campaign: naming ours would make the planner start from all its observations.
_BOUNDED = """SELECT DISTINCT ?campaign ?property {
    { GRAPH ?g { ?o omkg:lowerBoundOn ?property ; omkg:campaign ?campaign } }
    UNION { GRAPH ?g { ?o omkg:upperBoundOn ?property ; omkg:campaign ?campaign } }
}"""
_ANY_RUN = (
    "{{ SELECT ?mark {{ GRAPH ?g {{ ?run {} ; omkg:campaign $campaign }} BIND ({} AS ?mark) }} LIMIT 1 }}"
)
_PECULIAR_RUNS = "SELECT ?mark {{ {} }}".format(
    " UNION ".join(
        [_ANY_RUN.format("omkg:repeat 2", '"repeated"')]
        + [_ANY_RUN.format(f'omkg:status "{status}"', f'"{status}"') for status in STATUSES if status != OK]
    )
)
_ABOUT = """SELECT ?name ?repository ?cases {
    { SELECT (COUNT(*) AS ?cases) { GRAPH $campaign { $campaign omkg:testCase ?test } } }
    GRAPH ?g { $track rdfs:label ?name }
    OPTIONAL { GRAPH ?h { $campaign omkg:harvestedFrom ?harvest } GRAPH ?harvest { ?harvest rdfs:label ?repository } }
}"""


@dataclass(frozen=True)
class Cube:
    dataset: Iri
    name: str
    by_kind: bool
    # The property of each measure, by id.
    properties: Mapping[str, Iri]
    # The same for the counts that its ratios follow from, where another cube holds them.
    borrowed: Mapping[str, Iri] = field(default_factory=dict)


@dataclass(frozen=True)
class CampaignSummary:
    # Without its test cases, of which there may be thousands.
    campaign: Campaign
    cases: int
    cubes: tuple[Cube, ...]
    measures: Mapping[str, Measure]
    # The properties of which some value is only a bound.
    bounded: frozenset[str]
    # The statuses other than ok that some run has.
    statuses: frozenset[str]
    repeated: bool
    # The campaign's value on each of its own dimensions.
    metadata: Mapping[str, object]
    # Those of each system that has any.
    factors: Mapping[Iri, Mapping[str, Level]]

    def has(self, measure: Measure) -> bool:
        """Whether one of its cubes has the measure, or the counts that it follows from."""
        return any(measure.follows_from(cube.properties) for cube in self.cubes)


def read_summary(source: Source, name: str) -> CampaignSummary:
    campaign = read_campaign(source, name, with_tests=False)
    rows = source.select(_CUBES, campaign=campaign.iri)
    described = {iri: measure_at(source, iri) for iri in dict.fromkeys(rows.column("property"))}
    cubes: dict[tuple[Iri, str, bool], dict[str, Iri]] = {}
    for row in rows:
        properties = cubes.setdefault((row["dataset"], row["name"], bool(row["by_kind"])), {})
        properties[described[row["property"]].id] = row["property"]
    # A published quotient and a published count need not be of the same cells.
    counted = {
        described[row["property"]].id: (described[row["property"]], row["property"])
        for row in rows
        if campaign.profile and not row["name"].startswith(PUBLISHED_CUBE)
    }
    marks = frozenset(source.select(_PECULIAR_RUNS, campaign=campaign.iri).column("mark"))
    about = source.select(_ABOUT, campaign=campaign.iri, track=campaign.track)[0]
    return CampaignSummary(
        campaign,
        about["cases"],
        tuple(Cube(*key, properties, _borrowed(properties, counted)) for key, properties in cubes.items()),
        {measure.id: measure for measure in described.values()},
        frozenset(row["property"] for row in source.select(_BOUNDED) if row["campaign"] == campaign.iri),
        marks - {"repeated"},
        "repeated" in marks,
        {
            "campaign": campaign.name,
            "track": about["name"],
            "year": campaign.year or "",
            "profile": campaign.profile.name if campaign.profile else "",
            "origin": str(about["repository"] or campaign.origin),
        },
        read_factors(source, campaign.iri),
    )


def factors_in(summaries: Iterable[CampaignSummary]) -> Factors:
    return factor_dimensions(own for summary in summaries for own in summary.factors.values())


def _borrowed(properties: Mapping[str, Iri], counted: Mapping[str, tuple[Measure, Iri]]) -> dict[str, Iri]:
    parts = (part for name in properties if name in counted for part in counted[name][0].parts)
    return {part: counted[part][1] for part in parts if part in counted and part not in properties}
