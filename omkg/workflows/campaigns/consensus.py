"""A campaign whose references are the consensus of another's runs."""

import tempfile
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from omkg.formats.alignment.catalogue import WRITERS
from omkg.formats.files import write_file
from omkg.graph.access import private_graphs
from omkg.graph.alignments.cells import alignment_iri
from omkg.graph.campaigns import find_campaign, read_campaign
from omkg.graph.campaigns.runs import read_runs
from omkg.graph.tracks.cases import stored_case
from omkg.model.alignment import Alignment
from omkg.model.errors import OmkgError
from omkg.model.location import StoreLike
from omkg.model.notices import notify
from omkg.model.track import OK, Document, Submission, Track
from omkg.scoring.batches import score_all
from omkg.store.store import Store
from omkg.workflows.campaigns.recording import jobs, plan_evaluation
from omkg.workflows.campaigns.storing import commit


def store_consensus(
    campaign: str, into: str, references: Mapping[str, Alignment], votes: int, store: StoreLike
) -> None:

    home = Store.at(store)
    reader = home.read()
    if find_campaign(reader, into):
        raise OmkgError(f"there is already a campaign {into}; choose another name, or `omkg remove` it first")
    stored = read_campaign(reader, campaign)
    runs, hidden = read_runs(reader, stored), private_graphs(reader)
    with tempfile.TemporaryDirectory(prefix="omkg-") as folder:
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
        submissions = [
            Submission(
                *run.key[:2],
                home.file_store.get(run.sha256, run.system_name) if run.sha256 else None,
                run.status,
                run.repeat,
            )
            for run in runs
            if run.sha256 or run.status != OK
        ]
        scored = score_all(jobs(reader, home.file_store, evaluation, submissions))
        del reader
        # The consensus is made of the runs' cells, so it is no more public than they are.
        blind = any(alignment_iri(run.iri) in hidden for run in runs)
        commit(home, evaluation, scored, blind=blind, private=any(run.iri in hidden for run in runs))
    notify(f"stored the campaign {into}; `omkg view` shows its scores")
