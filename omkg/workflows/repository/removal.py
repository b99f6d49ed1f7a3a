"""Removing something, with all that depends on it."""

from omkg.graph.access import tests_of, unversioned
from omkg.graph.campaigns import read_campaign
from omkg.graph.campaigns.challenges import upload_iris
from omkg.graph.campaigns.runs import read_runs
from omkg.graph.interpretations.requests import request_iri
from omkg.graph.sparql.reader import Reader
from omkg.graph.terms import Iri
from omkg.model.errors import OmkgError
from omkg.model.location import StoreLike
from omkg.model.notices import plural
from omkg.store.store import Store
from omkg.workflows.repository.lookup import Kind, find

_USERS = "SELECT DISTINCT ?graph { GRAPH ?graph { ?user omkg:testCase|omkg:test $test } }"
_CHECKSUMS = "SELECT DISTINCT ?sha256 { ?checksum spdx:checksumValue ?sha256 }"


def remove(
    name: str,
    *,
    kind: Kind | None = None,
    system: str | None = None,
    cascade: bool = False,
    store: StoreLike = None,
) -> int:
    """Remove something, or one system from a campaign, with all that depends on it and the files that only it needed.

    Gives the number of graphs removed.

    >>> _ = omkg.remove("demo", system="Eager")
    >>> omkg.view("demo")["system"]
    ['Careful', 'Structural', 'Literal']
    """
    home = Store.at(store)
    home.read().close()
    with home.write() as change:
        reader = change.reader
        found, iri = find(reader, name, "campaign" if system else kind)
        if system:
            campaign = read_campaign(reader, reader.value(iri, "rdfs:label"))
            own = read_runs(reader, campaign, system)
            uploads = upload_iris(reader, campaign.name, own[0].system_name)
            earlier = (
                set(reader.instances("omkg:EarlierResult"))
                & reader.dependents([own[0].system])
                & reader.dependents([iri])
            )
            change.removed |= reader.dependents([*(run.iri for run in own), *earlier, *uploads])
        else:
            # A ranking or a comparison would otherwise be worked out again.
            change.removed |= reader.dependents([iri, request_iri(iri)])
        runs = change.removed.intersection(reader.instances("omkg:Run"))
        if runs and found not in ("campaign", "harvest") and not cascade:
            raise OmkgError(
                f"{plural(len(runs), 'run')} would go with the {found} {name}; `cascade=True` allows that"
            )
        change.removed |= reader.dependents(_unused_tests(reader, change.removed))
        removed = sum(map(reader.has, change.removed))
    with home.generations.locked(), home.read() as reader:
        home.file_store.keep_only(set(reader.select(_CHECKSUMS)["sha256"]))
    return removed


def _unused_tests(reader: Reader, removed: set[Iri]) -> list[Iri]:
    """The test cases that were there only for removed campaigns, with their versions from before a mended reference."""
    campaigns = removed.intersection(reader.instances("omkg:Campaign"))
    cases = {unversioned(test) for campaign in campaigns for test in tests_of(reader, campaign)}
    versions = {
        reader.value(result, "omkg:earlierTestVersion")
        for result in set(reader.instances("omkg:EarlierResult")) - removed
    }
    return [
        test
        for test in reader.instances("omkg:TestCase")
        if unversioned(test) in cases
        and removed.issuperset(reader.select(_USERS, test=test)["graph"])
        and (reader.value(test, "dcat:version") or "") not in versions
    ]
