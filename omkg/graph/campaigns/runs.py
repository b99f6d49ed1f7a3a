"""Runs in the graph: one system's attempt at one test case."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from omkg.graph.campaigns import Campaign
from omkg.graph.change import Change
from omkg.graph.files import FileStore
from omkg.graph.sparql.reader import OPERATOR, Reader
from omkg.graph.terms import Iri, checksum_of, node
from omkg.model.errors import unknown
from omkg.model.track import OK, UNREADABLE, Submission


def run_iri(campaign: Iri, system_name: str, test_name: str, repeat: int = 1) -> Iri:
    return campaign / "run" / system_name / test_name / repeat


@dataclass(frozen=True)
class StoredRun:
    campaign: Iri
    system: Iri
    test: Iri
    system_name: str
    test_name: str
    repeat: int = 1
    status: str = OK
    # Of the submitted file. A published or missing result has none.
    sha256: str | None = None
    repeat_name: str | None = None

    @cached_property
    def iri(self) -> Iri:
        return run_iri(self.campaign, *self.key)

    @property
    def key(self) -> tuple[str, str, int]:
        return self.system_name, self.test_name, self.repeat

    @property
    def can_be_scored(self) -> bool:
        """A run with no file and no failure came from a published table."""
        return self.status != UNREADABLE and (bool(self.sha256) or self.status != OK)

    def submission(self, files: FileStore) -> Submission:
        """What was submitted, with the file that the store kept."""
        document = files.get(self.sha256, f"{self.system_name} on {self.test_name}") if self.sha256 else None
        return Submission(
            self.system_name,
            self.test_name,
            document,
            self.status,
            self.repeat,
            repeat_name=self.repeat_name or "",
        )


def put_run(change: Change, run: StoredRun, error: str = "") -> None:
    """The error's text may quote paths and cells, so only the operator sees it."""
    iri = run.iri
    facts = {
        "rdfs:label": f"{run.system_name} on {run.test_name}"
        + (f", run {run.repeat}" if run.repeat > 1 else ""),
        "omkg:campaign": run.campaign,
        "omkg:system": run.system,
        "omkg:test": run.test,
        "omkg:repeat": run.repeat,
        "omkg:repeatName": run.repeat_name,
        "omkg:status": run.status,
    }
    submitted = checksum_of(iri, run.sha256) if run.sha256 else ""
    change.put(iri, [run.campaign, run.system, run.test], node(iri, "omkg:Run", facts) + submitted)
    if error:
        change.put(iri / "error", [iri, OPERATOR], node(iri, None, {"omkg:error": error}))


def read_runs(reader: Reader, campaign: Campaign, system: str | None = None) -> list[StoredRun]:
    """A campaign's runs, or one system's, in the order of system, test and repeat."""
    rows = reader.select(
        """SELECT * {
            ?run omkg:belongsTo $campaign .
            GRAPH ?run {
                ?run omkg:status ?status ; omkg:system ?system ; omkg:test ?test ; omkg:repeat ?repeat .
            }
            ?system rdfs:label ?system_name . ?test rdfs:label ?test_name .
            OPTIONAL { ?run spdx:checksum ?checksum . ?checksum spdx:checksumValue ?sha256 }
            OPTIONAL { ?run omkg:repeatName ?repeat_name }
        }""",
        campaign=campaign.iri,
    )
    names = ("system", "test", "system_name", "test_name", "repeat", "status", "sha256", "repeat_name")
    runs = sorted((StoredRun(campaign.iri, *map(row.get, names)) for row in rows), key=lambda run: run.key)  # type: ignore[arg-type]
    chosen = [run for run in runs if system in (None, run.system_name)]
    if system is not None and not chosen:
        raise unknown(f"system of {campaign.name}", system, {run.system_name for run in runs})
    return chosen


def first_alignments(runs: Iterable[StoredRun]) -> dict[tuple[str, str], StoredRun]:
    """Each system's first run on each case that gave a readable alignment."""
    readable = [run for run in runs if run.sha256 and run.status == OK]
    return dict(sorted({run.key[:2]: run for run in sorted(readable, key=lambda run: -run.repeat)}.items()))
