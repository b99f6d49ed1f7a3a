"""Loading the published results and the made-up survey that come with omkg."""

import csv
from dataclasses import replace
from functools import cache

from omkg.formats.files import built_in, checksum
from omkg.formats.published.columns import Headings
from omkg.formats.published.tables import read_table
from omkg.formats.survey.answers import read_surveys
from omkg.graph.campaigns import campaign_iri
from omkg.measures.catalogue import lookup
from omkg.model.location import StoreLike
from omkg.model.measure import Measure
from omkg.model.track import Document
from omkg.store.store import Store
from omkg.workflows.campaigns.published import new_campaign, put_table
from omkg.workflows.ranking.surveys import add_answers

# The report's Table 6.3 gives what a partial reference changed.
_CHANGES = {
    f"delta_{name}": Measure(f"delta_{name}", f"Change in {name}", "benefit", minimum=None)
    for name in ("precision", "recall", "f1")
}


def entries() -> list[dict[str, str]]:
    """Each built-in table's campaign, track, citation and description."""
    index = built_in("ontology") / "published" / "index.csv"
    return list(csv.DictReader(index.read_text(encoding="utf-8").splitlines()))


def load_literature(store: StoreLike = None) -> None:
    """In one commit. A campaign that the store already has stays as it is."""
    folder = built_in("ontology") / "published"
    headings = Headings(cache(lambda name: _CHANGES.get(name) or lookup(name)))
    with Store.at(store).write() as change:
        for entry in entries():
            name, citation, path = entry["campaign"], entry["citation"], folder / f"{entry['campaign']}.csv"
            if not change.has(campaign_iri(change.base, name)):
                campaign = new_campaign(change, name, entry["track"], None, citation)
                table = read_table(Document.at(path), headings)
                put_table(
                    change,
                    replace(campaign, description=entry["description"]),
                    table,
                    citation,
                    checksum(path),
                )
        (survey,) = read_surveys([Document.at(built_in("ontology") / "data" / "demo-survey.csv")])
        add_answers(change, replace(survey, description="Made up for the demo: nobody gave these answers."))
