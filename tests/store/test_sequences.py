"""Whatever the order of commands, nothing withheld is public and no figure is stale. `make faults` runs it for long.

All data is made up. A plain model of the surviving inputs says what a fresh store would be built from.
"""

import os
import re
import shutil
import tempfile
import warnings
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule
from support import pairs, small_track, write

import omkg
from omkg.graph.repository import Repository, put_repository
from omkg.model.errors import AccessError, NotFoundError, OmkgError
from omkg.views.cube.answer import answer
from omkg.views.cube.view import View
from omkg.workflows.challenges.queue import score_waiting
from omkg.workflows.challenges.reading import check_upload
from omkg.workflows.challenges.uploads import accept, pick, team_state

LONG = bool(os.environ.get("OMKG_SEQUENCES"))
CAMPAIGNS, TOOLS = ("Xalpha", "Xbeta"), ("Yann", "Ybee", "Ycee", "Ydee")
# Every cell has a name that starts with Z, which nothing else has.
REFERENCES = ("Za Zb Zc Zd", "Za Zb Zc Ze")
RESULTS = ("Za Zb", "Za Zc Zq", "Zb Zd Ze Zq Zr", "Za Zb Zc Zd")
CONTEST, UPLOADS = "Xcontest", {"Qa": 0.4, "Qa Qb Qx Qy": 0.5, "Qa Qb Qc Qd": 1.0}
WEIGHTS = {"precision": 1, "recall": 2}
ANSWERS = ({"precision": (1, 3), "recall": (3, 1)}, {"precision": (5, 1), "recall": (1, 5)})
campaigns, tools = st.sampled_from(CAMPAIGNS), st.sampled_from(TOOLS)

TIMED = ("runtime", "cpu_time", "peak_memory")
FIGURES = {
    "observations": """SELECT ?campaign ?system ?id ?value {
        ?o omkg:campaign/rdfs:label ?campaign ; omkg:system/rdfs:label ?system ; a qb:Observation ; ?p ?value .
        ?p omkg:direction ?direction ; dcterms:identifier ?id }""",
    "totals": """SELECT ?campaign ?system ?id ?value {
        ?t a omkg:Total ; omkg:campaignName ?campaign ; omkg:systemName ?system ; ?p ?value .
        ?p omkg:direction ?direction ; dcterms:identifier ?id }""",
    "rankings": """SELECT ?label ?system ?rank ?value {
        ?r a omkg:Ranking ; rdfs:label ?label ; omkg:standing ?s .
        ?s omkg:rankedSystem/rdfs:label ?system ; omkg:ecpRank ?rank ; omkg:ecp ?value }""",
    "comparisons": """SELECT ?campaign ?a ?b ?value {
        ?c omkg:comparedCampaign/rdfs:label ?campaign ; omkg:finding ?f .
        ?f omkg:systemA/rdfs:label ?a ; omkg:systemB/rdfs:label ?b ; omkg:changeFromAToB ?value }""",
}


@dataclass
class Inputs:
    """What survives of one campaign."""

    reference: str
    results: dict = field(default_factory=dict)
    measures: tuple = ()
    costs: dict = field(default_factory=dict)
    requests: set = field(default_factory=set)


@dataclass
class Contest:
    """A challenge on a track of its own, whose reference is "Qa Qb Qc Qd"."""

    hidden: bool
    state: str = "open"
    tokens: dict = field(default_factory=dict)
    # By team: the F1 of each upload by its id, and the id of the one that counts.
    sent: dict = field(default_factory=dict)
    counting: dict = field(default_factory=dict)


def figures(reader):
    return {
        name: sorted(
            (*list(row.values())[:-1], round(row["value"], 6))
            for row in reader.select(query)
            if row.get("id") not in TIMED and row.get("campaign") != CONTEST
        )
        for name, query in FIGURES.items()
    }


class Sequences(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder, self.count = Path(tempfile.mkdtemp()), 0
        self.store = omkg.Store.at(self.folder / "store")
        self.inputs, self.answers, self.harvested = {}, {}, set()
        self.private, self.blind, self.contest = set(), {}, None
        self.quiet = warnings.catch_warnings(action="ignore")
        self.quiet.__enter__()

    def teardown(self):
        self.quiet.__exit__(None, None, None)
        shutil.rmtree(self.folder)

    def place(self):
        self.count += 1
        return self.folder / str(self.count)

    def track(self, reference):
        case = self.place() / "Wtrack" / "case"
        write(case / "reference.tsv", pairs(reference))
        for side in ("source", "target"):
            write(case / f"{side}.ttl", f"<urn:{side}> a <http://www.w3.org/2002/07/owl#Class> .")
        return case.parent

    def harvest_into(self, store, systems):
        other = self.place()
        omkg.init(store=other)
        # The same repository each time, so that a harvest replaces the one before.
        with omkg.Store.at(other).write() as change:
            put_repository(change, Repository(change.base, "far"))
        omkg.evaluate(
            *small_track(self.place(), {"far": "a b"}, **{tool: {"far": "a"} for tool in systems}),
            "far",
            store=other,
        )
        omkg.export(dump := self.place() / "far.nq", store=other)
        omkg.harvest(dump, store=store)

    def evaluate(self, store, name, reference, results, **options):
        folder = self.place()
        for tool, cells in results.items():
            write(folder / "results" / "case" / f"{tool}.tsv", pairs(cells))
        omkg.evaluate(self.track(reference), folder / "results", name, store=store, **options)

    def add_costs(self, store, name, costs):
        table = write(
            self.place() / "t.csv", "system,Vcost\n" + "".join(f"{t},{c}\n" for t, c in costs.items())
        )
        omkg.import_table(table, name, cost="Vcost", store=store)

    def ask(self, store, name, request):
        if request == "comparison":
            omkg.compare(name, store=store)
        else:
            omkg.rank(
                name, store=store, **({"weights": WEIGHTS} if request == "stated" else {"survey": "panel"})
            )

    @initialize(blind=st.booleans())
    def start(self, blind):
        omkg.open_survey("panel", list(WEIGHTS), store=self.store)
        self.submit(CAMPAIGNS[0], REFERENCES[0], dict(zip(TOOLS, RESULTS[:3], strict=False)), blind, False)
        self.measure(0, "consensus_f1")
        self.request(0, "stated")
        self.take_part(TOOLS[0], "Qa", hidden=blind)

    def chosen(self, number):
        return sorted(self.inputs)[number % len(self.inputs)]

    @rule(
        name=campaigns,
        reference=st.sampled_from(REFERENCES),
        results=st.dictionaries(tools, st.sampled_from(RESULTS), min_size=1, max_size=3),
        blind=st.booleans(),
        private=st.sampled_from([False, False, True]),
    )
    def submit(self, name, reference, results, blind, private):
        self.evaluate(self.store, name, reference, results, blind=blind, private=private)
        own = self.inputs.setdefault(name, Inputs(reference))
        own.costs = {
            tool: cost
            for tool, cost in own.costs.items()
            if results.get(tool, own.results[tool]) == own.results[tool]
        }
        own.reference, own.results = reference, own.results | results
        self.private |= {name} if private else set()
        if blind:
            self.blind.setdefault(name, set())

    @precondition(lambda self: self.inputs)
    @rule(number=st.integers(0, 1), measure=st.sampled_from(["consensus_f1", "agreement", "f2", "best_f1"]))
    def measure(self, number, measure):
        omkg.measure(name := self.chosen(number), measure, store=self.store)
        self.inputs[name].measures += (measure,)

    @precondition(lambda self: self.inputs)
    @rule(number=st.integers(0, 1), tool=tools, cost=st.integers(1, 3))
    def import_table(self, number, tool, cost):
        if tool in self.inputs[name := self.chosen(number)].results:
            self.add_costs(self.store, name, {tool: cost})
            self.inputs[name].costs[tool] = cost

    @precondition(lambda self: self.inputs)
    @rule(number=st.integers(0, 1), request=st.sampled_from(["stated", "survey", "comparison"]))
    def request(self, number, request):
        with suppress(OmkgError):
            self.ask(self.store, name := self.chosen(number), request)
            self.inputs[name].requests.add(request)

    @rule(experts=st.dictionaries(st.sampled_from("ijk"), st.sampled_from(ANSWERS), min_size=1))
    def answer(self, experts):
        for expert, comparisons in experts.items():
            omkg.answer_survey("panel", expert, comparisons, store=self.store)
        omkg.weights("panel", store=self.store)
        self.answers |= experts

    @rule(
        name=st.sampled_from([*CAMPAIGNS, *TOOLS, "Wtrack"]),
        level=st.sampled_from(["public", "blind", "private"]),
    )
    def access(self, name, level):
        try:
            omkg.set_access(name, level, store=self.store)
        except OmkgError:
            return
        self.private = self.private | {name} if level == "private" else self.private - {name}
        if level == "blind":
            self.blind.setdefault(name, set())
        if level == "public":
            self.blind.pop(name, None)

    @precondition(lambda self: self.inputs)
    @rule(number=st.integers(0, 1), tool=st.none() | tools)
    def remove(self, number, tool):
        own = self.inputs[name := self.chosen(number)]
        if tool is None:
            omkg.remove(name, store=self.store)
            del self.inputs[name]
        elif tool in own.results and len(own.results) > 1:
            omkg.remove(name, system=tool, store=self.store)
            del own.results[tool]
            own.costs.pop(tool, None)

    @rule(tool=tools, other=tools)
    def alias(self, tool, other):
        """A further spelling changes nothing, and a private tool is not joined with a public one."""
        known = set(omkg.listing("systems", store=self.store)["tool"])
        if {tool, other} <= known and (tool in self.private) != (other in self.private):
            with pytest.raises(AccessError):
                omkg.alias(tool, other, store=self.store)
        elif tool in known:
            omkg.alias(tool, f"{tool}-2", store=self.store)

    @precondition(lambda self: self.inputs)
    @rule(number=st.integers(0, 1), tool=tools, cells=st.sampled_from(RESULTS))
    def run(self, number, tool, cells):
        own = self.inputs[name := self.chosen(number)]
        spec = f"cp {write(self.place() / 'Ucommand.tsv', pairs(cells))} ${{output}}"
        omkg.run(self.track(own.reference), name, {tool: spec}, again="all", store=self.store)
        own.results[tool] = cells
        own.costs.pop(tool, None)

    @precondition(lambda self: self.inputs)
    @rule(number=st.integers(0, 1), reference=st.sampled_from(REFERENCES), cells=st.sampled_from(RESULTS))
    def change_and_go_back(self, number, reference, cells):
        own = self.inputs[name := self.chosen(number)]
        omkg.export(backup := self.place() / "backup.zip", store=self.store)
        self.evaluate(self.store, name, reference, {min(own.results): cells}, measures="best_f1")
        omkg.import_rdf(backup, replace=True, store=self.store)
        own.measures += ("best_f1",)

    @precondition(lambda self: any(len(own.results) > 1 for own in self.inputs.values()))
    @rule()
    def consensus_for_a_while(self):
        name = next(name for name, own in self.inputs.items() if len(own.results) > 1)
        before = set(re.findall(r"#Z\w+|\b[XY][a-z]+", self.public_text()))
        omkg.consensus(name, into="agreed", store=self.store)
        assert set(re.findall(r"#Z\w+|\b[XY][a-z]+", self.public_text())) <= before
        omkg.remove("agreed", store=self.store)

    @rule(systems=st.sets(tools, min_size=1, max_size=2))
    def harvest(self, systems):
        self.harvest_into(self.store, systems)
        self.harvested = systems

    @rule(tool=tools)
    def register_and_invite(self, tool):
        omkg.import_tool(
            write(self.place() / "tool.toml", f'name = "{tool}"\nversion = "1"'), store=self.store
        )
        omkg.invite("panel", store=self.store)
        omkg.close_survey("panel", store=self.store)

    @rule(team=tools, cells=st.sampled_from(list(UPLOADS)), hidden=st.booleans())
    def take_part(self, team, cells, hidden):
        if self.contest is None:
            track, _ = small_track(self.place(), {"only": "Qa Qb Qc Qd"})
            omkg.open_challenge(CONTEST, track, hide_leaderboard=hidden, store=self.store)
            self.contest = Contest(hidden)
        own, sent, draft = self.contest, self.place() / "sent", self.place()
        if team not in own.tokens:
            own.tokens[team] = omkg.invite_teams(CONTEST, team, store=self.store)[0]["link"].split("/")[-1]
        write(sent / "only.tsv", pairs(cells))
        checked = check_upload(self.store.read(), self.store.file_store, CONTEST, sent, draft)
        with suppress(AccessError):
            upload = accept(self.store, own.tokens[team], draft, checked, datetime.now(UTC))
            assert own.state == "open" or own.counting[team] == upload.id
            own.sent.setdefault(team, {})[upload.id], own.counting[team] = UPLOADS[cells], upload.id
        score_waiting(self.store)

    @precondition(lambda self: self.contest)
    @rule(step=st.sampled_from(["pick", "withdraw", "close", "release", "remove"]))
    def organise(self, step):
        own = self.contest
        team = min(own.tokens.keys() & own.sent.keys(), default=None)
        if step == "pick" and team and own.state == "open":
            own.counting[team] = next(iter(own.sent[team]))
            pick(self.store, own.tokens[team], own.counting[team])
            score_waiting(self.store)
        elif step == "withdraw" and team:
            omkg.withdraw_teams(CONTEST, team, store=self.store)
            with pytest.raises(NotFoundError):
                team_state(self.store, own.tokens.pop(team))
        elif step == "close":
            omkg.close_challenge(CONTEST, store=self.store)
            own.state = "closed" if own.state == "open" else own.state
        elif step == "release":
            with pytest.raises(OmkgError) if own.state == "open" else nullcontext():
                omkg.set_access(CONTEST, "public", store=self.store)
                own.state = "released"
        elif step == "remove":
            omkg.remove(CONTEST, store=self.store)
            self.contest = None

    @invariant()
    def a_challenge_shows_only_the_totals_that_count(self):
        if (own := self.contest) is None:
            assert not self.store.exists() or "#Q" not in self.public_text()
            return

        def leaderboard(reader):
            rows = reader.select(FIGURES["totals"])
            return {
                r["system"]: round(r["value"], 6) for r in rows if (r["campaign"], r["id"]) == (CONTEST, "f1")
            }

        counting = {team: own.sent[team][upload] for team, upload in own.counting.items()}
        public, text = self.store.read_public(), self.public_text()
        assert leaderboard(self.store.read()) == counting
        assert leaderboard(public) == {
            team: f1
            for team, f1 in counting.items()
            if team not in self.private and not (own.hidden and own.state == "open")
        }
        assert ("#Q" in text) == (own.state == "released")
        assert own.state == "released" or all(
            row["campaign"] != CONTEST for row in public.select(FIGURES["observations"])
        )
        assert 'tokenDigest> "' not in text and not any(token in text for token in own.tokens.values())

    @rule(base=st.sampled_from(["http://one.example/", "http://two.example/r/"]))
    def move(self, base):
        omkg.init(base_iri=base, store=self.store)

    @rule()
    def restore(self):
        omkg.export(backup := self.place() / "backup.zip", store=self.store)
        self.store = omkg.Store.at(self.place())
        omkg.import_rdf(backup, store=self.store)

    @invariant()
    def nothing_withheld_is_public_and_every_figure_is_fresh(self):
        if not self.store.exists():
            return
        for name, references in self.blind.items():
            references |= {own.reference for each, own in self.inputs.items() if name in (each, "Wtrack")}
        public = self.store.read_public()
        text = self.public_text()
        assert "Ucommand" not in text
        shown = self.public_inputs()
        for name in self.private:
            assert name not in text and name.lower() not in text
        assert ("vcost" in text.lower()) == any(own.costs for own in shown.values())
        open_references = {own.reference for own in shown.values()} - set().union(*self.blind.values())
        assert open_references or "#Z" not in text
        for marker, reference in zip(("#Zd", "#Ze"), REFERENCES, strict=True):
            assert reference in open_references or not public.ask(
                "ASK { ?r align:map/align:entity1 ?e FILTER STRENDS(STR(?e), $marker) }", marker=marker
            )
        assert len(self.answers) >= 3 or not public.ask("ASK { ?w omkg:weightSd ?sd }")
        whole = figures(self.fresh(self.inputs, public=False))
        assert figures(self.store.read()) == whole
        same = (
            shown == self.inputs
            and not self.harvested & self.private
            and (len(self.answers) >= 3 or not any("survey" in i.requests for i in shown.values()))
        )
        assert figures(public) == (whole if same else figures(self.fresh(shown, public=True)))
        for name in shown:
            assert set(answer(public, View((name,)))["system"]) == shown[name].results.keys()

    def public_text(self):
        return "\n".join(map(str, self.store.read_public().database))

    def public_inputs(self):
        def kept(by_tool):
            return {tool: value for tool, value in by_tool.items() if tool not in self.private}

        return {
            name: Inputs(own.reference, kept(own.results), own.measures, kept(own.costs), own.requests)
            for name, own in self.inputs.items()
            if not self.private & {name, "Wtrack"}
        }

    def fresh(self, inputs, public):
        store = omkg.init(store=self.place())
        if any("survey" in own.requests for own in inputs.values()) and (
            len(self.answers) >= 3 or not public
        ):
            omkg.open_survey("panel", list(WEIGHTS), store=store)
            for expert, comparisons in self.answers.items():
                omkg.answer_survey("panel", expert, comparisons, store=store)
        if harvested := self.harvested - self.private if public else self.harvested:
            self.harvest_into(store, harvested)
        for name, own in inputs.items():
            if own.results:
                self.evaluate(store, name, own.reference, own.results, measures=own.measures)
                if own.costs:
                    self.add_costs(store, name, own.costs)
                for request in own.requests:
                    with suppress(OmkgError):
                        self.ask(store, name, request)
        return store.read()


TestSequences = Sequences.TestCase
TestSequences.settings = settings(
    max_examples=int(os.environ.get("OMKG_SEQUENCES", 2)),
    stateful_step_count=25 if LONG else 6,
    suppress_health_check=list(HealthCheck),
    phases=[Phase.generate],
)
