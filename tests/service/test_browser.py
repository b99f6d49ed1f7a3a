"""The pages in headless Chromium, behind a reverse proxy under a path prefix.

There is no console error, no request outside the prefix, and no serious finding from axe-core.
"""

import csv
import io
import re
import shutil
import zipfile
from typing import NamedTuple
from urllib.parse import parse_qs, urlencode, urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright
from serving import free_port, proxy, served
from support import ROOT, pairs, program, require, small_track, write

import omkg

PACKAGES = ROOT / "node_modules"
# Made up. Often wins three small cases, and Overall the large one; Twin is the same as Overall.
REFERENCES = {"large": "a b c d e f g h i j", "s1": "a b", "s2": "a b", "s3": "a b"}
OFTEN = {"large": "a", "s1": "a b", "s2": "a b", "s3": "a b"}
OVERALL = {"large": REFERENCES["large"], "s1": "a", "s2": "a", "s3": "a"}


class Site(NamedTuple):
    address: str
    store: object
    browser: object
    axe: str


def fill(store, folder, demo):
    """Adds to the demo's published and computed results: a blind campaign, a threshold, repeats and crashes."""
    duel = small_track(folder, REFERENCES, Often=OFTEN, Overall=OVERALL, Twin=OVERALL)
    omkg.evaluate(*duel, "duel", blind=True, store=store)
    printed = "system,test,f1\nBrief,one,0.8\nWhole,one,0.7\nWhole,two,0.5\nVague,one,<0.9\n"
    omkg.import_table(write(folder / "printed.csv", printed), "printed", track="paper", store=store)
    guesses = (
        "source\ttarget\tconfidence\nhttp://s#Sure\thttp://t#Sure\t0.9\nhttp://s#Vague\thttp://t#Vague\t0.3\n"
    )
    matchers = [f"Copier=cp {write(folder / 'guesses.tsv', guesses)} ${{output}}", "Crasher=false"]
    rules = omkg.Profile("strict", minimum_confidence=0.5)
    omkg.run(demo / "libraries", "live", matchers, tests="town-campus", repeat=2, profile=rules, store=store)


@pytest.fixture(scope="module")
def site(filled_demo, tmp_path_factory):
    editor, axe = PACKAGES / "@zazuko" / "yasgui", PACKAGES / "axe-core" / "axe.min.js"
    require(editor.is_dir() and axe.is_file(), "YASGUI and axe-core are not installed: npm install")
    browser_path, folder, port = program("chromium"), tmp_path_factory.mktemp("browser"), free_port()
    store = shutil.copytree(filled_demo / "omkg-store", folder / "store")
    fill(store, folder, filled_demo / "demo")
    with (
        proxy("/results", port) as address,
        served(store, "--editor", editor, "--workers", 1, "--address", address, port=port),
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(
            executable_path=browser_path, args=["--disable-background-networking"]
        )
        expect.set_options(timeout=30_000)
        yield Site(address, store, browser, axe.read_text())
        browser.close()


@pytest.fixture(scope="module")
def windows(site):
    """A wide light page and a narrow dark one, which the tests share, and what went wrong in them."""
    pages, faults = {}, []
    for name, scheme, width in (("wide", "light", 1280), ("narrow", "dark", 390)):
        size = {"width": width, "height": 800}
        context = site.browser.new_context(color_scheme=scheme, viewport=size, base_url=site.address + "/")
        page = pages[name] = context.new_page()
        page.on("console", lambda said: said.type == "error" and faults.append(said.text))
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on(
            "request", lambda sent: sent.url.startswith((site.address, "data:")) or faults.append(sent.url)
        )
    return pages, faults


@pytest.fixture
def faults(windows):
    yield windows[1]
    found, windows[1][:] = list(windows[1]), []
    assert found == []


@pytest.fixture
def page(windows, faults):
    return windows[0]["wide"]


@pytest.fixture
def phone(windows, faults):
    return windows[0]["narrow"]


@pytest.fixture
def audit(site):
    def audit(page):
        page.wait_for_load_state()
        page.evaluate(site.axe)
        findings = page.evaluate("axe.run({resultTypes: ['violations']})")["violations"]
        assert [
            (f["id"], f["nodes"][0]["html"]) for f in findings if f["impact"] in ("serious", "critical")
        ] == []
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    return audit


def follow(scope, name):
    scope.get_by_role("link", name=name, exact=True).first.click()


def press(page, name):
    with page.expect_navigation():
        page.get_by_role("button", name=name, exact=True).click()


def saved(page, link):
    with page.expect_download() as download:
        link.click()
    return download.value.suggested_filename, download.value.path().read_bytes()


def saved_rows(page, link):
    return list(csv.reader(saved(page, link)[1].decode().splitlines()))


def shows(page, *texts):
    for text in texts:
        expect(page.get_by_role("main")).to_contain_text(text)


def refused(faults, status):
    """The browser logs each refusal. This one was meant."""
    assert [str(status) in fault for fault in faults] == [True]
    faults.clear()


def test_from_the_guide_to_queries_and_their_mistakes(page, site, audit, faults):
    page.goto("guide")
    expect(page.get_by_role("img", name="A total is of a campaign")).to_be_visible()
    links = [link.get_attribute("href") for link in page.get_by_role("link", name="Run query").all()]
    answers = [page.request.get(link + "&format=csv").text().splitlines() for link in links]
    assert len(answers) == 5
    assert all(answer[1:] for answer in answers)
    assert "oaei-2018-anatomy,AML,0.94" in answers[0]
    assert "crashed,2" in answers[3]
    follow(page, "omkg:falsePositive")
    expect(page.locator("h2:text-is('Cells') + dl")).to_contain_text("falsePositive")

    page.goto(
        "sparql?" + urlencode({"query": "CONSTRUCT WHERE { ?s rdfs:label ?o ; rdfs:comment ?c ; a ?k }"})
    )
    shows(page, f"{site.address}/sparql", "These are the first 1,000 rows")
    expect(page.locator("#results tbody tr")).to_have_count(1000)
    name, triples = saved(page, page.locator("#downloads a", has_text="N-Triples"))
    assert name == "results.nt"
    assert triples.count(b" .\n") > 1000

    page.goto("sparql")
    page.wait_for_selector(".CodeMirror")
    run, type_in = page.get_by_role("button", name="Run", exact=True), "text => editor.setValue(text)"
    run.click()
    expect(page.locator(".yasr tbody tr").first).to_contain_text("Eager")
    audit(page)
    page.evaluate(type_in, "SELECT * { ?total omkg:F1 ?f1 }")
    run.click()
    shows(page, "Did you mean omkg:f1")
    page.evaluate(type_in, "SELECT * { ?a ?b ?c ?d ?e ?f }")
    run.click()
    shows(page, "a dot is missing")
    refused(faults, 400)

    page.goto("query/missed-by-all?campaign=duel")
    shows(page, "The cells of duel are withheld")
    assert "withheld" not in page.request.get("query/missed-by-all?campaign=demo&format=html").text()


def test_from_the_home_page_to_a_wrong_cell(page, audit):
    page.goto("")
    expect(page.locator("section", has=page.get_by_role("link", name="libraries"))).to_contain_text(
        "Eager F1 0.780"
    )
    audit(page)
    expect(page.locator("dd", has_text="printed")).to_contain_text("Brief F1 0.800 on 1 of 2 cases")
    follow(page, "conference")
    expect(page.get_by_role("row", name="oaei-2018-conference")).to_contain_text("SANOM F1 0.770")
    page.go_back()
    follow(page, "demo")
    shows(page, "1 other campaign, whose test data or rules may differ: live")
    follow(page, "Precision")
    expect(page.get_by_label("Leaderboard").locator("tbody td").first).to_have_text("Careful")
    audit(page)
    page.locator("a[href$='/run/Eager/town-campus/1']").click()
    page.get_by_label("Filter by label or IRI").fill("NOVEL")
    page.keyboard.press("Enter")
    expect(page.get_by_role("region", name="Cells").locator("tbody span")).to_have_text(["novel", "thesis"])


def test_from_a_search_to_tools_repeats_and_cut_cells(page):
    def search(words):
        page.get_by_role("searchbox", name="Search tracks").fill(words)
        page.keyboard.press("Enter")

    page.goto("search")
    search("conference  2018")
    expect(page.locator("main dd a")).to_have_text(["oaei-2018-conference"])
    search("agreementmaker")
    follow(page, "AgrMaker")
    expect(page.locator("main dt").first).to_have_text("Long name")
    expect(page.get_by_role("row", name="oaei-2009-anatomy-task-2")).to_contain_text("published")

    page.goto("tool/crasher")
    follow(page, "town-campus (crashed)")
    follow(page, "Run 2 (crashed)")
    shows(page, "Run 2 of 2", "the run crashed or was stopped")
    expect(page.get_by_role("main")).not_to_contain_text("reason")
    page.goto("view?campaign=live&by=system,test,run")
    follow(page.get_by_role("row", name="Copier"), "2")
    shows(page, "profile strict with the threshold 0.5", "cut 1 cell")
    follow(page, "Cut 1")
    expect(page.get_by_role("region", name="Cells").locator("tbody span")).to_have_text(["Vague", "Vague"])


def test_building_and_exporting_a_view(page, audit):
    page.goto("view?campaign=demo")
    page.get_by_label("Columns").select_option("test")
    page.get_by_label("tp", exact=True).check()
    page.get_by_label("Filter 1").fill("system=Literal")
    page.get_by_label("chart").check()
    press(page, "Show")
    expect(page.get_by_alt_text("A chart")).to_be_visible()
    shows(page, "True positives by system, with a column for each test. Aggregate: micro-average.")
    audit(page)
    assert saved_rows(page, page.get_by_role("link", name="CSV")) == [
        ["system", "campus-archive", "town-archive", "town-campus"],
        ["Literal", "2", "5", "4"],
    ]

    asked = {
        "by": ["version", "system"],
        "pivot": ["test", "kind"],
        "measures": ["f2", "tp"],
        "order": ["-f2"],
    }
    page.goto("view?campaign=demo&" + urlencode(asked, doseq=True))
    press(page, "Show")
    assert asked.items() <= parse_qs(urlsplit(page.url).query).items()
    page.get_by_label("f2", exact=True).uncheck()
    press(page, "Show")
    shows(page, "cannot be ordered by -f2")


def test_a_plots_options_and_a_comparison(page):
    page.goto("campaign/duel")
    follow(page, "Change this plot")
    page.get_by_label("Often").check()
    page.get_by_label("Title").fill("Only one")
    press(page, "Draw")
    name, picture = saved(page, page.get_by_role("link", name="SVG"))
    assert name == "duel-triangle.svg"
    assert (b"Only one" in picture, b"Often" in picture, b"Twin" in picture) == (True, True, False)

    page.goto("compare?campaign=duel&a=Overall&b=Often")
    # With 3 wins to 1, Often's share is Beta(4, 2), of which 26/32 lies above a half.
    shows(page, "Often wins more test cases 0.812", "Often wins more often, yet Overall has the better F1")
    follow(page, "Often minus Overall")
    cases = page.get_by_role("region", name="By test case", exact=True)
    expect(cases.locator("tbody td:last-child")).to_have_text(["0.333", "0.333", "0.333", "-0.818"])
    last = saved_rows(page, page.get_by_role("link", name="CSV").last)[-1]
    assert (last[0], float(last[3])) == ("large", pytest.approx(2 / 11 - 1))
    follow(cases, "0.182")
    expect(page.get_by_role("heading", name="Often on large")).to_be_visible()


def answer(page, best, worst, **times):
    """`times` has the value of each list by the name of its field."""
    page.get_by_label("Which matters most?").select_option(label=best)
    page.get_by_label("Which matters least?").select_option(label=worst)
    for name, value in times.items():
        page.locator(f"[name={name}]").select_option(str(value))


def test_a_personal_ranking(page, audit):
    def ranks(heading):
        expect(page.get_by_role("heading", name=heading)).to_be_visible()

    page.goto("choose?campaign=duel")
    with page.expect_navigation():
        page.get_by_role("combobox", name="Campaign").select_option("demo")
    answer(page, "Recall+", "Recall")
    page.get_by_role("checkbox", name="Recall+").uncheck()
    expect(page.get_by_text("You unticked the criterion")).to_be_visible()
    answer(page, "Precision", "Recall", over_recall=9)
    press(page, "Rank by my answers")
    ranks("Careful ranks first in demo")
    expect(page.locator(".weights .number")).to_have_text(["90%", "10%"])
    expect(page.get_by_alt_text("outranking graph")).to_be_visible()
    audit(page)

    page.go_back()
    expect(page.locator("[name=over_recall_plus]")).to_be_hidden()
    press(page, "Rank by my answers")
    page.get_by_role("combobox", name="Campaign").select_option("duel")
    ranks("Overall and Twin tie for first in duel")
    expect(page.locator(".weights .number")).to_have_text(["90%", "10%"])

    page.goto("choose?campaign=oaei-2018-anatomy&use=precision&use=recall&worst=recall")
    shows(page, "choose the one that matters most")
    expect(page.get_by_role("checkbox", name="ECP")).to_have_count(0)
    page.goto(page.url + "&best=precision&over_recall=9&under_precision=2")
    shows(page, "It contradicts itself")


def test_answering_and_revising_a_survey(phone, page, site, audit, faults):
    link = omkg.invite("panel", criteria="runtime,precision,recall", address=site.address, store=site.store)[
        0
    ]["link"]
    phone.goto(link)
    shows(phone, "Wall time of the matcher. Less is better.")
    # Precision ties with recall, so the numbers do not show which was chosen.
    answer(phone, "Recall", "Run time", over_0=3, over_1=1, under_1=3)
    press(phone, "Send my answer")
    shows(phone, "Your answer is saved", "consistency ratio is 0.00")
    audit(phone)
    assert omkg.weights("panel", save=False, store=site.store)["mean"] == pytest.approx([1 / 7, 3 / 7, 3 / 7])

    page.goto(link)
    expect(page.get_by_label("Which matters most?").locator("option:checked")).to_have_text("Recall")
    page.locator("[name=under_1]").select_option("2")
    expect(page.get_by_role("heading", name="Your changes are not saved")).to_be_visible()
    press(page, "Revise my answer")
    phone.reload()
    shows(phone, "Nothing was saved")
    expect(phone.locator("[name=under_1]")).to_have_value("2")
    refused(faults, 409)


BROKEN_WORDS = """() => {
  const texts = document.createTreeWalker(document.querySelector("main"), NodeFilter.SHOW_TEXT), broken = [];
  while (texts.nextNode()) for (const word of texts.currentNode.data.matchAll(/[A-Za-z]{2,}/g)) {
    const range = new Range();
    range.setStart(texts.currentNode, word.index);
    range.setEnd(texts.currentNode, word.index + word[0].length);
    if (range.getClientRects().length > 1 && !texts.currentNode.parentElement.closest("code")) broken.push(word[0]);
  }
  return broken;
}"""


def test_on_a_phone(phone, audit):
    for path in (
        "",
        "guide",
        "campaign/demo/run/Eager/town-campus/1",
        "choose?campaign=demo&task=data-integration",
    ):
        phone.goto(path)
        assert phone.evaluate(BROKEN_WORDS) == []
        audit(phone)

    phone.goto("view?campaign=oaei-2018-anatomy&order=-published_ecp")
    table = phone.get_by_role("region", name="The view")
    expect(table.get_by_role("columnheader", name="Published ECP")).to_be_in_viewport(ratio=0.99)
    table.evaluate("table => table.scrollLeft = table.scrollWidth")
    expect(table.get_by_role("cell", name="AML", exact=True)).to_be_in_viewport(ratio=0.99)
    audit(phone)


def test_by_keyboard(page):
    def keys(*names):
        for name in names:
            page.keyboard.press(name)

    page.goto("campaign/demo#runs")
    keys("Tab", "S", "Tab", "End", "Tab", "Enter")
    expect(page.get_by_role("heading", name="Structural on town-campus")).to_be_visible()

    page.goto("campaign/demo#runs")
    keys(*["Tab"] * 5, "ArrowDown", "ArrowRight", "ArrowRight")
    expect(page.locator("a[href$='/run/Careful/town-archive/1']")).to_be_focused()
    keys("Tab")
    expect(page.get_by_label("This system")).to_be_focused()


def test_digital_humanities_2025_as_a_challenge(oaei, site, page, phone, audit, faults, omkg_cli, tmp_path):
    track, results = oaei / "recent/dh/track", oaei / "recent/dh/2025"
    rules = "--profile", "digital-humanities"
    omkg_cli("evaluate", track, results, "--campaign", "dh", *rules)
    expected = {row["system"]: row for row in omkg.view("dh")}
    for file in results.rglob("systemAlignment.rdf"):
        team = re.sub(r"-(melt|\d).*", "", file.parent.name)
        write(tmp_path / team / f"{file.parent.parent.name}.rdf", "").write_bytes(file.read_bytes())

    def organise(*arguments):
        return omkg_cli("--store", site.store, "challenge", *arguments, "--format", "csv").stdout.splitlines()

    organise("open", "dh-live", track, *rules, "--closes", "2099-09-30")
    links = dict(csv.reader(organise("invite", "dh-live", *expected, "--address", site.address)[1:]))
    for team in expected.keys() - {"tim"}:
        assert omkg_cli("submit", links[team], tmp_path / team).exit_code == 0

    page.goto(links["tim"])
    shows(page, "2099-09-30 23:59:59 UTC", "You may send 5 more")
    name, data = saved(page, page.get_by_role("link", name="Download the test data"))
    members = zipfile.ZipFile(io.BytesIO(data)).namelist()
    assert (name, len(members), "reference" in str(members)) == ("dh-live-test-data.zip", 8 * 2 + 2, False)
    page.get_by_label("Files").set_input_files(sorted((tmp_path / "tim").iterdir()))
    press(page, "Submit")
    shows(page, "no quota was used", "dhcs2_tadirah-unesco")
    refused(faults, 400)
    # TIM gave nothing for that case, which evaluate counts as an empty alignment.
    write(tmp_path / "tim" / "tadirah-unesco.tsv", pairs(""))
    page.get_by_label("Files").set_input_files(sorted((tmp_path / "tim").iterdir()))
    press(page, "Submit")
    shows(page, "is kept", "You may send 4 more", "scored")
    audit(page)
    phone.goto("campaign/dh-live")
    shows(phone, "not run by the organiser", "logmap-kg")
    audit(phone)

    organise("close", "dh-live")
    final = page.request.get("query/leaderboard?campaign=dh-live&format=json").json()
    figures = "precision", "recall", "f1", "tp", "fp", "fn"
    assert {row["system"]: pytest.approx([row[name] for name in figures]) for row in final} == {
        team: [row[name] for name in figures] for team, row in expected.items()
    }
