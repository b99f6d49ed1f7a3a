"""A campaign whose references are the consensus of another's runs."""

import tempfile
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from omkg.formats.alignment.writers import WRITERS
from omkg.formats.files import write_file
from omkg.graph.access import content, stored_guard, withhold_with
from omkg.graph.campaigns import find_campaign, read_campaign
from omkg.graph.campaigns.runs import read_runs
from omkg.graph.tracks.cases import stored_case
from omkg.model.alignment import Alignment
from omkg.model.errors import OmkgError
from omkg.model.location import StoreLike
from omkg.model.notices import notify
from omkg.model.track import OK, Document, Track
from omkg.scoring.batches import score_all
from omkg.store.store import Store
from omkg.workflows.campaigns.planning import jobs, plan_evaluation
from omkg.workflows.campaigns.storing import commit


def store_consensus(
    campaign: str, into: str, references: Mapping[str, Alignment], votes: int, store: StoreLike
) -> None:
    """Store the campaign's runs again under the name `into`, with these references."""
    home = Store.at(store)
    with home.read() as reader, tempfile.TemporaryDirectory(prefix="omkg-") as folder:
        if find_campaign(reader, into):
            raise OmkgError(
                f"there is already a campaign {into}; choose another name, or `omkg remove` it first"
            )
        stored = read_campaign(reader, campaign)
        cases = []
        for number, (name, test) in enumerate(stored.tests.items()):
            path = Path(folder, f"{number}.rdf")
            write_file(path, "".join(WRITERS["alignment"].write(references[name], {})).encode())
            cases.append(
                replace(
                    stored_case(reader, home.file_store, test), reference=Document(path, f"{name}/consensus")
                )
            )
        track = Track(f"{reader.value(stored.track, 'rdfs:label')}-consensus", tuple(cases))
        about = f"The runs of {campaign}, against the pairs that {votes} or more system families propose."
        evaluation = plan_evaluation(reader, into, track, stored.profile, (), stored.year, about)
        runs = [run for run in read_runs(reader, stored) if run.sha256 or run.status != OK]
        scored = score_all(
            jobs(reader, home.file_store, evaluation, [run.submission(home.file_store) for run in runs])
        )
        # The consensus is made of the runs' cells, so it is no more public than they are, now or later.
        tools = {reader.value(run.system, "omkg:tool") for run in runs}
        sources = {
            evaluation.campaign.iri: [
                stored.iri,
                *tools,
                *(iri for run in runs for iri in (run.system, run.iri)),
            ]
        }
        for name, test in stored.tests.items():
            sources.setdefault(content(evaluation.checksums[name]["reference"]), []).append(
                stored_guard(reader, test)
            )
        commit(
            home,
            evaluation,
            scored,
            also=lambda change: withhold_with(change, evaluation.campaign.iri, sources),
        )
    notify(f"stored the campaign {into}; `omkg view` shows its scores")
