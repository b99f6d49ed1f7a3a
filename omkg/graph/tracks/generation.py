"""How test data and results came about: the generator's configuration, and campaign files."""

from collections.abc import Mapping

from omkg.graph.access import content
from omkg.graph.change import Change
from omkg.graph.sparql.reader import OPERATOR
from omkg.graph.terms import Iri, node
from omkg.model.digests import text_digest
from omkg.model.generation import BENCHMARK, Manifest, secret_seed


def put_generation(
    change: Change, track: Iri, manifest: Manifest, tests: Mapping[str, Iri], references: list[str]
) -> None:
    """The seed would let anyone make a blind reference again, so it is as private as the references."""
    cases = {tests[case.name]: case for case in manifest.cases}
    iri = track / "generation" / text_digest(" ".join([manifest.configuration, *cases]), 12)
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


def seed_for(change: Change, campaign: Iri, *, withheld: bool) -> int:
    """The seed of a campaign's generated track, where nobody chose one.

    A new campaign that is withheld gets a secret one, which is kept so that the campaign can resume.
    """
    seed = change.reader.value(campaign / "seed", "omkg:secretSeed")
    if seed is None and withheld and not change.has(campaign):
        seed = secret_seed()
        change.put(
            campaign / "seed", [campaign, OPERATOR], node(campaign / "seed", None, {"omkg:secretSeed": seed})
        )
    return seed or 0
