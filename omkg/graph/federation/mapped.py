"""Results in another vocabulary, which a CONSTRUCT mapping turns into names and measures."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pyoxigraph
from pyoxigraph import BlankNode, Triple

from omkg.graph.campaigns import Campaign, put_campaign
from omkg.graph.campaigns.observations import put_observations
from omkg.graph.campaigns.runs import StoredRun, put_run
from omkg.graph.change import Change
from omkg.graph.federation.harvested import check_names
from omkg.graph.sparql.endpoint import Endpoint
from omkg.graph.sparql.reader import Reader
from omkg.graph.terms import Iri, known, node, value_of
from omkg.graph.tools.systems import describe_system, put_tool
from omkg.graph.tracks.cases import put_case
from omkg.measures.catalogue import MEASURES
from omkg.model.errors import OmkgError, QueryError
from omkg.model.measure import Scores
from omkg.model.namespaces import OMKG, PREFIXES
from omkg.model.run import Observation
from omkg.model.track import TestCase

_PARTS = re.compile(
    r"(.*?)^\s*CONSTRUCT\s*(\{[^{}]*\})\s*WHERE\s*\{(.*)\}\s*", re.DOTALL | re.IGNORECASE | re.MULTILINE
)
_MEASURES = {OMKG + measure.property_name: measure for measure in MEASURES.values()}


@dataclass(frozen=True)
class MappedResult:
    campaign: str
    system: str
    test: str
    values: Mapping[str, float]


def apply_mapping(mapping: str, source: Endpoint | Reader) -> list[MappedResult]:
    parts = _PARTS.fullmatch(mapping)
    if not parts:
        raise QueryError(
            "a mapping has the form CONSTRUCT { … } WHERE { … }, with CONSTRUCT at the start of a line"
        )
    prologue, template, pattern = parts.groups()
    if isinstance(source, Endpoint):
        # A CONSTRUCT cannot be paged safely, but its pattern's solutions can; the template is filled here.
        mapping = (
            f"{prologue} CONSTRUCT {template} WHERE {{ {_values(source.all_solutions(pattern, prologue))} }}"
        )
    database = source.database if isinstance(source, Reader) else pyoxigraph.Store()
    try:
        triples: Any = database.query(mapping, prefixes=PREFIXES, use_default_graph_as_union=True)
    except SyntaxError as error:
        raise QueryError(f"the mapping is not valid SPARQL: {error}") from None
    return _results(triples)


def _values(solutions: Iterable[Sequence[tuple[str, Any]]]) -> str:
    rows = [dict(solution) for solution in solutions]
    names = sorted({name for row in rows for name in row})

    def written(term: Any) -> str:
        return (
            "UNDEF"
            if term is None
            else f"<urn:blank:{term.value}>"
            if isinstance(term, BlankNode)
            else str(term)
        )

    body = " ".join(f"({' '.join(written(row.get(name)) for name in names)})" for row in rows)
    return f"VALUES ({' '.join(f'?{name}' for name in names)}) {{ {body} }}"


def _results(triples: Iterable[Triple]) -> list[MappedResult]:
    described: dict[str, dict[str, list[Any]]] = {}
    for subject, predicate, value in triples:
        described.setdefault(str(subject), {}).setdefault(predicate.value, []).append(value_of(value))
    results = []
    for subject, facts in sorted(described.items()):
        campaign, system, test = (
            min(map(str, facts.get(known(f"omkg:{n}Name"), [""]))) for n in ("campaign", "system", "test")
        )
        values = {_MEASURES[iri].id: set(found) for iri, found in facts.items() if iri in _MEASURES}
        if not system or not test:
            raise OmkgError(f"the mapping gives {subject} no omkg:systemName or no omkg:testName")
        for name, found in values.items():
            if len(found) > 1 or isinstance(min(found), str):
                raise OmkgError(
                    f"the mapping must give {subject} one number for {name}, not {sorted(map(str, found))}"
                )
        results.append(
            MappedResult(campaign or "results", system, test, {n: min(v) for n, v in sorted(values.items())})
        )
    return results


def put_mapped(change: Change, home: Iri, name: str, results: Sequence[MappedResult]) -> None:
    titles = sorted({result.campaign for result in results})
    check_names(change, (f"{title}@{name}" for title in titles))
    for title in titles:
        own = [result for result in results if result.campaign == title]
        iri, track = home / "campaign" / title, home / "track" / title
        change.put(track, [home], node(track, "omkg:Track, dcat:DatasetSeries", {"rdfs:label": title}))
        tests = {result.test: put_case(change, track, TestCase(result.test), {}) for result in own}
        measures = tuple(dict.fromkeys(m for m in MEASURES for result in own if m in result.values))
        put_campaign(
            change, Campaign(f"{title}@{name}", iri, track, tests, None, "harvested", measures=measures)
        )
        change.put(iri / "harvest", [iri], node(iri, None, {"omkg:harvestedFrom": home}))
        repeats: Counter[tuple[str, str]] = Counter()
        for result in own:
            repeats[result.system, result.test] += 1
            system = _put_system(change, home, name, result.system)
            run = StoredRun(
                iri,
                system,
                tests[result.test],
                result.system,
                result.test,
                repeats[result.system, result.test],
            )
            put_run(change, run)
            for measure, value in result.values.items():
                observation = Observation(measure, (MEASURES[measure],), Scores({measure: value}))
                put_observations(change, run, measure, [observation], harvested=True)


def _put_system(change: Change, home: Iri, version: str, name: str) -> Iri:
    iri = home / "system" / name
    if iri not in change.written:
        describe_system(change, iri, name, version, put_tool(change, name), home)
    return iri
