"""The pages in headless Chromium: no console error, no outside request, no serious finding from axe-core."""

import csv
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright
from serving import served
from support import ROOT, program, require

import omkg

PACKAGES = ROOT / "node_modules"


@pytest.fixture(scope="module")
def site(filled_demo, tmp_path_factory):
    editor, axe = PACKAGES / "@zazuko" / "yasgui", PACKAGES / "axe-core" / "axe.min.js"
    require(editor.is_dir() and axe.is_file(), "YASGUI and axe-core are not installed: npm install")
    browser_path = program("chromium")
    store = shutil.copytree(filled_demo / "omkg-store", tmp_path_factory.mktemp("browser") / "store")
    with served(store, "--editor", editor, "--workers", 3) as address, sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=browser_path, args=["--disable-background-networking"]
        )
        expect.set_options(timeout=30_000)
        yield address, store, browser, axe.read_text()
        browser.close()


@pytest.fixture(params=[("light", 1280), ("dark", 390)], ids=["wide", "narrow-dark"])
def visit(site, request):
    """A page at the home page, and a function that audits what it shows."""
    address, _, browser, axe = site
    scheme, width = request.param
    context = browser.new_context(color_scheme=scheme, viewport={"width": width, "height": 800})
    page, faults = context.new_page(), []
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("request", lambda sent: sent.url.startswith((address, "data:")) or faults.append(sent.url))

    def audit():
        page.wait_for_load_state()
        page.evaluate(axe)
        findings = page.evaluate("axe.run({resultTypes: ['violations']})")["violations"]
        assert [
            (f["id"], f["nodes"][0]["html"]) for f in findings if f["impact"] in ("serious", "critical")
        ] == []
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    page.goto(address)
    yield page, audit
    context.close()
    assert faults == []


def test_from_the_home_page_to_a_wrong_cell(visit):
    page, audit = visit
    audit()
    page.get_by_role("link", name="demo", exact=True).click()
    page.get_by_role("link", name="Precision", exact=True).click()
    expect(page.get_by_label("Leaderboard").locator("tbody td").first).to_have_text("Careful")
    audit()
    page.locator("a[href$='/run/Eager/town-campus/1']").click()
    page.get_by_label("Filter by label or IRI").fill("NOVEL")
    page.keyboard.press("Enter")
    expect(page.get_by_role("region", name="Cells").locator("tbody span")).to_have_text(["novel", "thesis"])
    audit()


def test_building_and_exporting_a_view(visit):
    page, audit = visit
    page.get_by_role("link", name="Explore", exact=True).click()
    page.get_by_label("Columns").select_option("test")
    page.get_by_label("tp", exact=True).check()
    page.get_by_label("Filter 1").fill("system=Literal")
    page.get_by_label("chart").check()
    page.get_by_role("button", name="Show").click()
    expect(page.get_by_alt_text("A chart")).to_be_visible()
    audit()
    with page.expect_download() as download:
        page.get_by_role("link", name="CSV").click()
    rows = list(csv.reader(download.value.path().read_text().splitlines()))
    assert rows == [["system", "campus-archive", "town-archive", "town-campus"], ["Literal", "2", "5", "4"]]


def answer(page, best, worst, times):
    page.get_by_label("Which matters most?").select_option(label=best)
    page.get_by_label("Which matters least?").select_option(label=worst)
    page.locator("[data-end=best] select:visible").select_option(times)


def test_a_personal_ranking(visit):
    page, audit = visit
    page.get_by_role("link", name="Choose a matcher").first.click()
    page.get_by_role("checkbox", name="Recall+").uncheck()
    answer(page, "Precision", "Recall", "9")
    page.get_by_role("button", name="Rank by my answers").click()
    expect(page.get_by_role("heading", name="Careful ranks first in demo")).to_be_visible()
    expect(page.get_by_alt_text("outranking graph")).to_be_visible()
    audit()


def test_answering_a_survey(visit, site):
    page, audit = visit
    name = f"panel-{page.viewport_size['width']}"
    page.goto(omkg.invite(name, criteria="precision,recall", address=site[0], store=site[1])[0]["link"])
    answer(page, "recall", "precision", "3")
    page.get_by_role("button", name="Send my answer").click()
    expect(page.get_by_role("status")).to_contain_text("consistency ratio is 0.00")
    audit()
    weights = {row["criterion"]: row["mean"] for row in omkg.weights(name, store=site[1])}
    assert weights["recall"] > weights["precision"]


def test_running_a_query_in_the_editor(visit):
    page, audit = visit
    page.get_by_role("navigation", name="Site").get_by_role("link", name="SPARQL").click()
    page.wait_for_selector(".CodeMirror")
    page.get_by_role("button", name="Run", exact=True).click()
    expect(page.locator(".yasr tbody tr").first).to_contain_text("Eager")
    audit()
