"""Looking after a store: its description, aliases, access rights and removals."""

import re
from dataclasses import replace
from typing import Literal

from omkg.graph.access import set_blind, set_private
from omkg.graph.change import Change
from omkg.graph.copying import copy_graphs, moved
from omkg.graph.reader import Reader
from omkg.graph.repository import Repository, put_repository, read_repository
from omkg.graph.store import Store, Where
from omkg.graph.systems import describe_system, put_tool, tool_iri, tool_name
from omkg.graph.terms import Iri, known, node, term
from omkg.graph.tracks import stored_checksums
from omkg.graph.vocabulary import VOCABULARY
from omkg.model.errors import OmkgError, unknown
from omkg.model.notices import plural
from omkg.model.table import Table

KINDS = ("campaign", "tool", "track", "survey", "harvest")
_NAMED = "SELECT * { VALUES ?class { $classes } ?iri a ?class ; rdfs:label ?name }"
_CHECKSUMS = "SELECT DISTINCT ?sha256 { ?checksum spdx:checksumValue ?sha256 }"


def init(
    *,
    base_iri: str | None = None,
    title: str | None = None,
    publisher: str | None = None,
    license: str | None = None,
    store: Where = None,
) -> Store:
    """Make a store or describe it. A new base IRI moves everything that the store has minted."""
    home = Store.at(store)
    stated = {
        key: value
        for key, value in (("title", title), ("publisher", publisher), ("license", license))
        if value
    }
    with home.write(rebuild_at=base_iri and _base(base_iri)) as change:
        old = home.read(or_empty=True)
        if base_iri:
            copy_graphs(change, old, set(old.graphs()) - {VOCABULARY}, moved(old.base, change.base))
        if base_iri or stated:
            described = read_repository(old) or Repository(change.base)
            put_repository(change, replace(described, iri=change.base, **stated))
    return home


def _base(iri: str) -> str:
    if not re.fullmatch(r"https?://[^/#?]+[^#?]*", iri):
        raise OmkgError(f"a base IRI is an http or https address with no ? or #, not {iri!r}")
    term(Iri(iri))
    return iri.removesuffix("/") + "/"


def find(reader: Reader, name: str, kind: str | None = None) -> tuple[str, Iri]:
    """The one campaign, tool, track or survey with this name, or the graph with this IRI."""
    classes = {known(f"omkg:{each.title()}"): each for each in KINDS if kind in (None, each)}
    rows = reader.select(_NAMED, classes=list(classes))
    spellings = {"tool": tool_name(reader, name)}
    # A harvested track may have the name of one of ours; it goes with its harvest.
    theirs = reader.base / "harvest" + "/"
    rows = Table.of(
        (r for r in rows if classes[r["class"]] != "track" or not r["iri"].startswith(theirs)), rows.columns
    )
    found = [
        (classes[row["class"]], row["iri"])
        for row in rows
        if row["iri"] == name or row["name"] == spellings.get(classes[row["class"]], name)
    ]
    if not found and name in reader.graphs() and name not in (reader.base, VOCABULARY):
        return "graph", Iri(name)
    if not found:
        raise unknown(kind or "campaign, tool, track or survey", name, rows.column("name"))
    if len(found) > 1:
        raise OmkgError(f"{name} names a {' and a '.join(kind for kind, _ in found)}; say which with --kind")
    return found[0]


def remove(
    name: str,
    *,
    kind: str | None = None,
    system: str | None = None,
    cascade: bool = False,
    store: Where = None,
) -> int:
    """Remove something, or one system from a campaign, with all that depends on it. Gives the graphs removed."""
    from omkg.graph.campaigns import read_campaign
    from omkg.graph.runs import read_runs

    home = Store.at(store)
    before = set(home.read().select(_CHECKSUMS).column("sha256"))
    with home.write() as change:
        reader = change.reader
        kind, iri = find(reader, name, "campaign" if system else kind)
        for doomed in (
            [run.iri for run in read_runs(reader, read_campaign(reader, name), system)] if system else [iri]
        ):
            change.remove(doomed)
        runs = change.removed.intersection(reader.select("SELECT ?run { ?run a omkg:Run }").column("run"))
        if runs and kind not in ("campaign", "harvest") and not cascade:
            raise OmkgError(
                f"{plural(len(runs), 'run')} would go with the {kind} {name}; --cascade allows that"
            )
        removed = len(change.removed)
        del reader
    with home.generations.locked():
        home.shelf.discard(before - set(home.read().select(_CHECKSUMS).column("sha256")))
    return removed


def set_access(
    name: str, level: Literal["public", "blind", "private"], *, kind: str | None = None, store: Where = None
) -> None:
    """`blind` shows a campaign's or a track's scores, but not its references or any cells. `public` releases both."""
    if level not in ("public", "blind", "private"):
        raise unknown("level of access", level, ("public", "blind", "private"))
    home = Store.at(store)
    home.read()
    with home.write() as change:
        kind, iri = find(change.reader, name, kind)
        if level == "blind" and kind not in ("campaign", "track"):
            raise OmkgError(f"only a campaign or a track can be blind, and {name} is a {kind}")
        set_private(change, iri, level == "private")
        tests = change.reader.select("SELECT ?test { $owner omkg:testCase|^dcat:inSeries ?test }", owner=iri)
        for test in tests.column("test") if level != "private" else ():
            set_blind(change, test, stored_checksums(change.reader, test).get("reference"), level == "blind")


def alias(tool: str, *spellings: str, store: Where = None) -> None:
    """Say that these names mean one tool. Stored systems that go by them become versions of it."""
    with Store.at(store).write() as change:
        reader, iri = change.reader, put_tool(change, tool)
        labels = set(spellings)
        for other in {tool_iri(change.base, tool_name(reader, spelling)) for spelling in spellings} - {iri}:
            labels.update(_merge(change, other, iri))
        own = reader.select("SELECT * { GRAPH $graph { ?tool skos:altLabel ?name } }", graph=iri / "aliases")
        stored = own.column("name")
        elsewhere = set(reader.values(iri, "skos:altLabel")) - set(stored)
        change.put(
            iri / "aliases", [iri], node(iri, None, {"skos:altLabel": sorted({*stored, *labels} - elsewhere)})
        )


def _merge(change: Change, other: Iri, tool: Iri) -> list[str]:
    """Move another tool's systems to this one, and give the names that it went by."""
    reader = change.reader
    if reader.values(other, "dcterms:accessRights"):
        set_private(change, tool)
    systems = reader.select(
        "SELECT * { ?iri omkg:tool $tool ; rdfs:label ?name ; doap:revision ?version }", tool=other
    )
    own = reader.dependents([other]) - reader.dependents(systems.column("iri"))
    if own - {other, other / "aliases"}:
        raise OmkgError(
            f"{reader.value(other, 'rdfs:label')} is registered as a tool of its own; name it first"
        )
    for row in systems:
        owners = set(reader.values(row["iri"], "omkg:belongsTo")) - {other}
        describe_system(change, row["iri"], row["name"], row["version"], tool, *owners)
    change.removed |= own
    return [*reader.values(other, "rdfs:label"), *reader.values(other, "skos:altLabel")]
