"""The static site as its visitors and another omkg meet it. All data is made up."""

import gzip
import shutil
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

import pytest
from lxml import html
from pyoxigraph import RdfFormat, parse
from serving import static_host
from support import small_track, write

import omkg

VOID = "http://rdfs.org/ns/void#"
LONG = "Long" * 20
TEXT = """Run by <script>alert(1)</script> {{ us }}, see [the rules](https://example.org/a_(b)).

- https://example.org/c?d=1&e=2.
- [no link](javascript:alert(1))"""


class Written(NamedTuple):
    store: object
    folder: object


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    """A public campaign with awkward names, a blind one, a private one and a challenge. Not to be written to."""
    root = tmp_path_factory.mktemp("site")
    store = omkg.init(base_iri="https://example.org/results/", store=root / "store")
    case = "index.html"
    systems = {"_Ann": {case: "a b=c"}, LONG: {case: "a"}, "Leaver": {case: "a b LEAVERSCELL"}}
    omkg.evaluate(*small_track(root / "open", {case: "a b"}, **systems), "open", store=store)
    blind = small_track(root / "blind", {"two": "c MARKER1"}, _Ann={"two": "c MARKER2"})
    omkg.evaluate(*blind, "Open", blind=True, description="BLINDTEXT", store=store)
    hidden = small_track(root / "private", {"MARKER3": "MARKER4"}, MARKER5={"MARKER3": "MARKER6"})
    omkg.evaluate(*hidden, "MARKER7", private=True, description="MARKER8", store=store)
    track, baseline = small_track(root / "contest", {"three": "d MARKER9"}, _Ann={"three": "d MARKER10"})
    omkg.open_challenge("contest", track, store=store)
    omkg.invite_teams("contest", "MARKER11", store=store)
    omkg.evaluate(track, baseline, "contest", store=store)
    omkg.describe("open", TEXT, store=store)
    write(root / "site" / "CNAME", "example.org")
    write(root / "site" / ".git" / "HEAD", "ref")
    omkg.site(root / "site", store=store)
    return Written(store, root / "site")


def crawl(folder):
    """Every file that links lead to from the home page. A dead link or anchor fails."""
    found, pending = {}, [(folder / "index.html", "")]
    while pending:
        path, anchor = pending.pop()
        if path not in found:
            assert path.is_file() and path.is_relative_to(folder), path
            page = html.parse(path) if path.suffix == ".html" else None
            found[path] = set(page.xpath("//@id") if page else ())
            links = map(urlsplit, set(page.xpath("//@href | //@src")) if page else ())
            for link in (link for link in links if link.scheme not in ("http", "https", "mailto")):
                assert not (link.scheme or link.query or link.path.startswith("/")), (path, link)
                pending.append(
                    ((path.parent / unquote(link.path)).resolve() if link.path else path, link.fragment)
                )
        assert not anchor or anchor in found[path], (path, anchor)
    return found


def everything(folder):
    """All names and contents, in lower case."""
    paths = sorted(folder.rglob("*"))
    contents = (
        gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        for path in paths
        if path.is_file()
    )
    names = "\n".join(str(path.relative_to(folder)) for path in paths)
    return (names + b"".join(contents).decode()).lower()


def unreached(folder):
    files = {path for path in folder.rglob("*") if path.is_file()}
    return {path.relative_to(folder).as_posix() for path in files - crawl(folder).keys()}


NO_PAGES = {".git/HEAD", "CNAME", ".nojekyll", ".omkg-site"}


def test_links_reach_every_file_and_nothing_withheld(written):
    assert unreached(written.folder) == NO_PAGES
    content = everything(written.folder)
    assert "marker" not in content
    assert "leaverscell" in content and "blindtext" in content and "<form" not in content


def test_a_run_has_its_cells_and_its_alignment(written):
    run = written.folder / "campaign" / "open" / "run" / "Leaver"
    (wrong,), (right,) = run.rglob("index.html"), run.rglob("right.html")
    cells = [html.parse(page).xpath("//table[@class='cells']//td[1]/span/text()") for page in (wrong, right)]
    assert cells == [["LEAVERSCELL"], ["a", "b"]]
    assert len(omkg.read_alignment(wrong.with_name("alignment.rdf")).cells) == 3
    table = (written.folder / "campaign" / "open" / "open.csv").read_bytes()
    assert table == omkg.render(omkg.view("open", store=written.store), "csv")


def test_names_suit_any_file_system_and_jekyll(written):
    paths = [path.relative_to(written.folder) for path in crawl(written.folder)]
    assert len({str(path).lower() for path in paths}) == len(paths)
    assert [step for path in paths for step in path.parts if step[0] in "_.~" or len(step) > 64] == []


def test_the_organisers_text_has_paragraphs_and_links_and_stays_text(written):
    (text,) = html.parse(written.folder / "campaign" / "open" / "index.html").xpath("//*[@class='prose']")
    assert [element.tag for element in text.iterdescendants()] == ["p", "a", "ul", "li", "a", "li"]
    assert text[0].text_content() == "Run by <script>alert(1)</script> {{ us }}, see the rules."
    assert text.xpath(".//@href") == ["https://example.org/a_(b)", "https://example.org/c?d=1&e=2"]


def test_writing_again_withdraws_what_became_private_and_keeps_the_rest(written, tmp_path, omkg_cli):
    store = shutil.copytree(written.store, tmp_path / "store")
    folder = shutil.copytree(written.folder, tmp_path / "site")
    (untouched,) = (folder / "campaign").glob("Open-*/triangle.svg")
    untouched.write_bytes(b"not drawn again" + untouched.read_bytes())
    omkg.set_access("Leaver", "private", store=store)
    assert omkg_cli("site", folder).exit_code == 0
    assert unreached(folder) == NO_PAGES
    content = everything(folder)
    assert "leaver" not in content and "marker" not in content and "not drawn again" in content


def test_another_omkg_harvests_it_from_a_static_host_under_a_path(written):
    with static_host(written.folder, "/some/path") as address:
        assert omkg.harvest(f"{address}/", name="theirs")["campaign"] == ["Open@theirs", "open@theirs"]
        with pytest.raises(omkg.OmkgError, match="missing/sparql answered"):
            omkg.harvest(f"{address}/missing/")
    assert omkg.view("open@theirs")["f1"] == omkg.view("open", store=written.store)["f1"]
    with pytest.raises(omkg.OmkgError, match="was harvested"):
        omkg.describe("open@theirs", "Ours now")


def test_the_void_description_holds_under_any_address(written):
    address = "https://example.net/some/path"
    described = parse(
        path=written.folder / "void.ttl", format=RdfFormat.TURTLE, base_iri=f"{address}/void.ttl"
    )
    said = {q.predicate.value: q.object.value for q in described}
    assert said[f"{VOID}dataDump"] == f"{address}/dump.nq.gz" and f"{VOID}sparqlEndpoint" not in said


def test_a_folder_that_holds_the_store_is_refused(written):
    with pytest.raises(omkg.OmkgError, match="holds the store"):
        omkg.site(written.folder.parent, store=written.store)
