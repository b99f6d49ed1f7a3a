import base64
import shutil
import subprocess

import pytest
from lxml import etree, html
from support import program, small_track, write

import omkg
from omkg.model.display import Shown
from omkg.views.reports.document import Column, Grid
from omkg.views.reports.report import build_report

pytestmark = pytest.mark.filterwarnings("ignore::omkg.Notice")

ODD = "=A_1&<b>"


@pytest.fixture(scope="module")
def benchmark(tmp_path_factory):
    """Made up: two test groups, odd names, a missing result and an unreadable one."""
    folder = tmp_path_factory.mktemp("benchmark")
    whole = {"101": "a b c d", "201": "e f", "202": "g h"}
    systems = {ODD: whole, "[Zoë] 匹配 ą 100%": whole, "Partial": {"101": "a b c x=y", "201": "e"}}
    track, results = small_track(folder, whole, **systems, Broken={"101": "a", "202": "g"})
    write(results / "201" / "Broken.rdf", "<rdf:RDF><Cell")
    omkg.evaluate(track, results, "b_1 & $2", description="\\input{x} <i>", store=folder / "store")
    return folder / "store"


@pytest.fixture
def campaign(benchmark, tmp_path):
    shutil.copytree(benchmark, tmp_path / "store")
    return "b_1 & $2"


def page(campaign, folder, **options):
    (path,) = omkg.report(campaign, folder / "page.html", **options)
    return html.fromstring(path.read_text(encoding="utf-8"))


def rows(root, section, table=0):
    found = root.xpath("//section[h2 = $title]//table", title=section)[table]
    return {row[0].text_content(): [cell.text_content() for cell in row[1:]] for row in found.find("tbody")}


def grids(document, title):
    (section,) = [section for section in document.sections if section.title == title]
    found = (block for block in section.blocks if isinstance(block, Grid))
    return [{row[0].text: [cell.text for cell in row[1:]] for row in grid.rows} for grid in found]


def test_the_page_stands_alone_and_shows_every_flaw(campaign, tmp_path):
    root = page(campaign, tmp_path)
    assert not root.xpath("//script | //link | //b | //i") and "\\input{x} <i>" in root.text_content()
    assert all(link.startswith(("#", "data:")) for _, _, link, _ in root.iterlinks())
    first = base64.b64decode(root.xpath("//img/@src")[0].partition(",")[2])
    assert ODD in etree.fromstring(first).xpath("//*[local-name() = 'text']/text()")
    # 1xx: 3 of 4 found are right. 2xx: 1 of 4 is found. In all: 4 of 5, and 4 of 8.
    by_group = "0.750 0.750 0.750 1.000 0.250 0.400 0.800 0.500 0.615"
    assert " ".join(rows(root, "By test group")["Partial†"]) == by_group
    assert list(rows(root, "Results"))[-1] == "Broken‡" and set(rows(root, "Thresholds")["Broken‡"]) == {"–"}
    assert rows(root, "Missing results") == {"Broken": ["unreadable", "201"], "Partial": ["missing", "202"]}
    assert "McNemar's mid-p" in root.text_content() and str(tmp_path.parent) not in root.text_content()


def test_a_blind_report_has_scores_but_nothing_from_cells(campaign, tmp_path):
    omkg.set_access(campaign, "blind")
    root = page(campaign, tmp_path)
    assert rows(root, "Results")[ODD][:7] == ["8", "8", "0", "0", "1.000", "1.000", "1.000"]
    assert "no curves, threshold tables or McNemar" in root.text_content()
    assert "Thresholds" not in root.xpath("//h2/text()") and "mid-p" not in root.text_content()
    whole = page(campaign, tmp_path, include_private=True)
    assert "Thresholds" in whole.xpath("//h2/text()") and "private data" in whole.text_content()


def test_private_tools_and_campaigns_are_not_reported(campaign, tmp_path, omkg_cli):
    omkg.set_access("Partial", "private")
    assert "Partial" not in page(campaign, tmp_path).text_content()
    omkg.set_access(campaign, "private")
    result = omkg_cli("report", campaign, "-o", tmp_path / "secret.html")
    assert (
        result.exit_code == 1
        and "--include-private" in result.stderr
        and not (tmp_path / "secret.html").exists()
    )


@pytest.mark.parametrize("standalone", [False, True])
def test_the_latex_compiles_and_keeps_odd_names(campaign, tmp_path, standalone):
    latex, to_text = program("pdflatex"), program("pdftotext")
    omkg.rank(campaign, weights={"precision": 1, "recall": 2}, uncertain=True)
    path, *figures = omkg.report(campaign, tmp_path / "out" / "my report.tex", standalone=standalone)
    assert {"my-report-triangle.pdf", "my-report-outranking-1.pdf"} <= {figure.name for figure in figures}
    paper = "\\documentclass{article}\\usepackage{booktabs,graphicx}\\begin{document}%s\\end{document}"
    write(path.with_name("paper.tex"), path.read_text() if standalone else paper % (2 * "\\input{my report}"))
    done = subprocess.run([latex, "-halt-on-error", "paper"], cwd=path.parent, capture_output=True)
    assert done.returncode == 0 and b"Overfull" not in done.stdout, done.stdout[-1500:]
    text = subprocess.check_output([to_text, "-raw", path.with_name("paper.pdf"), "-"], text=True)
    # The default font draws an underscore as a rule.
    assert "=A 1&<b> 8 8 0 0" in text.replace("_", " ") and "[U+5339]" in text


def test_a_published_campaign_with_its_ranking_and_a_bound(demo_store, tmp_path):
    omkg.rank("oaei-2018-anatomy")
    root = page("oaei-2018-anatomy", tmp_path)
    assert rows(root, "Results")["AML"][:5] == ["42.0", "0.95", "0.94", "0.83", "1"]
    assert next(iter(rows(root, "Ranking"))) == "AML" and "Mohammadi" in root.text_content()
    omkg.import_table(write(tmp_path / "t.csv", "system,f1,runtime\nA,0.5,>60\nB,0.4,5\n"), "bounds")
    assert rows(page("bounds", tmp_path), "Results")["A"] == ["0.5", "≥60"]


def test_the_conference_tables_agree_with_the_sweep(melt_2018):
    document = build_report(melt_2018.read(), "conference", thresholds=[0.7])
    fixed, best = grids(document, "Thresholds")
    for row in omkg.sweep("conference", at=[0.7], store=melt_2018):
        assert fixed[row["system"]] == [f"{row[name]:.3f}" for name in ("precision", "recall", "f1")]
    assert best["ALIN"][0] == "*" and best["SANOM"][0] == "0.950"


def test_wide_and_long_tables_are_cut_between_groups():
    columns = [Column("s"), *(Column("x" * 8, True, group) for group in "aabbcc")]
    parts = list(Grid("caption", columns, [[Shown("1")] * 7] * 3).parts(45, 2))
    assert ["".join(column.group for column in part.columns) for part in parts] == [
        "aabb",
        "aabb",
        "cc",
        "cc",
    ]
    assert [(part.caption, len(part.rows)) for part in parts] == [("caption", 2), ("", 1), ("", 2), ("", 1)]
