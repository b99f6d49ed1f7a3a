import pytest
from matching import ANSWER, write_case
from support import write

import omkg

pytestmark = pytest.mark.filterwarnings("ignore::omkg.Notice")

TOOL = """name = "Madeup"
version = "{}"
aliases = ["MU"]
package = "package"
run = "cat answer"
entities = ["class"]
operating_systems = ["Linux"]
memory = "2GB"
"""


@pytest.fixture
def tool(tmp_path):
    write(tmp_path / "package/answer", ANSWER)
    return lambda version, more="": write(tmp_path / "tool.toml", TOOL.format(version) + more)


def fitting(**requirements):
    return omkg.query("tools-that-fit", requirements).column("tool")


def test_a_version_runs_from_the_stores_copy_of_its_package(tool, tmp_path):
    [first], [again] = omkg.import_tool(tool("1.0")), omkg.import_tool(tool("1.0"))
    assert first["sha256"] == again["sha256"]
    write(tmp_path / "package/answer", "")
    with pytest.raises(omkg.OmkgError, match="another package"):
        omkg.import_tool(tool("1.0"))
    omkg.import_tool(tool("2.0"))
    table = omkg.run(write_case(tmp_path / "case"), "c", ["mu", "old=Madeup@1.0"], by="tool,version")
    assert [(row["tool"], row["version"], row["tp"]) for row in table] == [
        ("Madeup", "1.0", 1),
        ("Madeup", "2.0", 0),
    ]
    with pytest.raises(omkg.OmkgError, match="no version of Madeup"):
        omkg.run(tmp_path / "case", "c", ["Madeup@3"])


def test_requirements_on_metadata_and_on_results(tool, tmp_path):
    omkg.import_tool(tool("1.0"))
    assert fitting(memory="2", os="linux") == ["Madeup"]
    assert fitting(memory="1.5") == fitting(precision="0.5") == fitting(entities="thing") == []
    omkg.run(write_case(tmp_path / "case"), "c", ["Madeup"])
    assert (fitting(precision="0.5", recall="0.3"), fitting(precision="0.5", recall="0.4")) == (
        ["Madeup"],
        [],
    )


def test_neither_an_unpublished_version_nor_a_command_is_public(tool, tmp_path):
    omkg.import_tool(tool("1.0"))
    omkg.import_tool(tool("9.hush", "published = false\ndescription = 'hush'"))
    omkg.run(write_case(tmp_path / "case"), "c", ["other=Madeup@9.hush"])
    text = "".join(map(str, omkg.Store.at().read_public().database))
    assert "Madeup" in text
    assert not any(word in text for word in ("hush", "cat answer", str(tmp_path)))


def test_the_catalogue_answers_as_the_reports_appendix_does(demo_store, tmp_path):
    assert len(fitting()) == 16
    assert fitting(entities="instance") == ["ASMOV", "DSSim", "HMatch", "RiMOM"]
    assert fitting(relation="subsumption", os="linux") == ["ASMOV", "RiMOM", "TaxoMap"]
    assert fitting(os="macos", self_contained="true") == ["DSSim", "KOSIMap"]
    assert (fitting(language="C++"), fitting(license="apache-2.0")) == (["Lily"], ["Falcon-AO"])
    with pytest.raises(omkg.OmkgError, match="only described"):
        omkg.run(write_case(tmp_path / "case"), "c", ["Lily"])
