"""Runs so large that their cells are scanned, and not looked up, give the same rows."""

import pytest
from lxml import html
from pyoxigraph import RdfFormat, Store
from support import write

import omkg
from omkg.formats.alignment.catalogue import read_alignment
from omkg.graph.alignments.cells import (
    LINKS,
    alignment_iri,
    cell_digest,
    read_cell_digests,
    read_cells,
    read_stored_alignment,
)
from omkg.graph.alignments.patterns import is_worth_scanning
from omkg.graph.sparql.reader import Reader
from omkg.model.track import Document
from omkg.service.messages import HttpRequest
from omkg.service.pages import runs
from omkg.service.settings import Settings

EXPECTED, WRONG = 500, 250
REFERENCE = "track/one/reference.tsv"


def rows(cells):
    lines = (
        f"http://s#{a}\thttp://t#{b}\t{a % 7 / 7}\t{symbol}\t{f'name {a}' if a % 2 and a < EXPECTED else ''}\t\n"
        for a, b, symbol in cells
    )
    return "SrcEntity\tTgtEntity\tScore\tRelation\tSrcLabel\tTgtLabel\n" + "".join(lines)


def errs(n):
    """By the relation, by the partner, or with no counterpart."""
    return [(n, n, "<"), (n, n + 1000, "="), (n + 1000, n + 1000, "=")][n % 3]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("many")
    write(folder / REFERENCE, rows((n, n, "=") for n in range(EXPECTED)))
    for system, wrong in (("Ann", range(WRONG)), ("Bee", range(WRONG - 20, WRONG + 10))):
        cells = (errs(n) if n in wrong else (n, n, "=") for n in range(EXPECTED))
        write(folder / "results/one" / f"{system}.tsv", rows(cells))
    omkg.evaluate(folder / "track", folder / "results", "c", store=folder / "store")
    return folder


@pytest.fixture
def reader(folder):
    return omkg.Store.at(folder / "store").read()


def run_of(reader, system):
    return reader.base / "campaign" / "c" / "run" / system / "one" / 1


@pytest.mark.parametrize(("system", "wrong", "scanned"), [("Ann", WRONG, True), ("Bee", 30, False)])
@pytest.mark.parametrize("show", ["cells", "errors"])
def test_a_stored_run_is_explained_as_its_file_is(folder, reader, system, wrong, scanned, show):
    assert is_worth_scanning(reader, alignment_iri(run_of(reader, system)), wrong) == scanned
    plain = omkg.explain(folder / "results/one" / f"{system}.tsv", reference=folder / REFERENCE, show=show)
    stored = omkg.explain_run("c", system, show=show, store=folder / "store")
    assert [{name: row[name] for name in plain.columns} for row in stored] == list(plain)
    assert plain["verdict"].count("wrong") == wrong


def test_a_download_has_the_cells_of_the_file_in_order(folder, reader):
    submitted = read_alignment(Document.at(folder / "results/one/Ann.tsv"))
    stored = read_stored_alignment(reader, alignment_iri(run_of(reader, "Ann")))
    assert list(stored) == sorted(submitted)


def test_a_comparison_counts_the_errors_that_only_one_system_made(folder):
    (row,) = omkg.compare("c", "Ann", "Bee", method="exact", save=False, store=folder / "store")
    assert (row["gained"], row["lost"], row["b_wins"], row["a_wins"]) == (230, 10, 460, 20)


def test_cells_with_other_iris_than_ours_get_the_same_digests(reader):
    alignment, link = alignment_iri(run_of(reader, "Bee")), LINKS["wrong"]
    text = reader.database.dump(format=RdfFormat.N_QUADS).replace(b"/alignment/", b"/alignment/cell-")
    renamed = Reader(Store(), reader.base)
    renamed.database.load(text, RdfFormat.N_QUADS)
    expected = set(map(cell_digest, read_cells(reader, alignment, link)))
    assert len(expected) == 30
    assert (
        read_cell_digests(renamed, alignment, link) == read_cell_digests(reader, alignment, link) == expected
    )


@pytest.mark.parametrize("in_order", [True, False])
@pytest.mark.parametrize(("text", "count"), [("", WRONG), ("s#4", 100)])
def test_the_pages_hold_each_cell_once(reader, monkeypatch, in_order, text, count):
    monkeypatch.setattr(runs, "_SORTED", EXPECTED if in_order else 0)
    pages = []
    while not pages or pages[-1].xpath("//a[@rel='next']"):
        asked = {"verdict": ["right"], "q": [text], "page": [str(len(pages) + 1)]}
        request = HttpRequest(Settings(), "", "", "/", asked, "text/html")
        pages.append(html.fromstring(runs.run(reader, request, run_of(reader, "Ann")).body))
    targets = [td.text_content() for page in pages for td in page.xpath("//table[@class='cells']//td[3]")]
    assert len(targets) == len(set(targets)) == count == 50 * len(pages)
    assert (targets == sorted(targets)) == in_order
    assert ("no particular order" in pages[0].text_content()) != in_order
