"""Only omkg's own files in a site's folder are changed, and each of them is on record."""

import shutil

import pytest
from support import write

import omkg
from omkg.service.site.folder import RECORD, recorded, update
from omkg.service.site.names import folders_of


def draft(folder, *names):
    for name in names:
        write(folder / name, f"{name} of {folder.name}")
    return folder


def listed(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*")} - {RECORD}


@pytest.fixture
def site(tmp_path):
    return draft(tmp_path / "site", "CNAME", "b/theirs.txt")


@pytest.mark.parametrize("copies", range(3))
def test_what_an_interrupted_write_left_is_removed_by_the_next(site, tmp_path, monkeypatch, copies):
    update(site, draft(tmp_path / "first", "index.html", "a/old.html"))
    copy, allowed = shutil.copyfile, iter(range(copies))

    def interrupted(source, target):
        copy(source, target)
        if next(allowed, None) is None:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(shutil, "copyfile", interrupted)
        update(site, draft(tmp_path / "second", "b/secret.html", "c/secret/d.html", "index.html"))
    update(site, draft(tmp_path / "third", "index.html"))
    assert listed(site) == {"CNAME", "b", "b/theirs.txt", "index.html"}
    assert recorded(site) == {"index.html"}


def test_an_unchanged_file_is_not_written(site, tmp_path):
    pages = draft(tmp_path / "pages", "index.html", "a/b.html")
    assert [update(site, pages), update(site, pages)] == [(2, 0), (0, 0)]


@pytest.mark.parametrize("name", ["b/theirs.txt", "CNAME/index.html", "link/index.html"])
def test_nothing_is_written_over_or_through_what_is_not_omkgs(site, tmp_path, name):
    (site / "link").symlink_to(draft(tmp_path / "elsewhere", "file"))
    with pytest.raises(omkg.OmkgError, match="is in the way"):
        update(site, draft(tmp_path / "pages", "index.html", name))
    assert listed(site) == {"CNAME", "b", "b/theirs.txt", "link"}


@pytest.mark.parametrize("line", ["../outside", ".git/HEAD", "<<<<<<< HEAD"])
def test_a_damaged_record_removes_nothing(site, tmp_path, line):
    update(site, draft(tmp_path / "first", "index.html"))
    write(site / RECORD, (site / RECORD).read_text() + line)
    with pytest.raises(omkg.OmkgError, match="is damaged"):
        update(site, draft(tmp_path / "second", "other.html"))


def test_a_folder_keeps_its_name_unless_some_host_could_not():
    awkward = ["Aml", "AML", "NUL", "aux.x", "end.", "..", "_a", "~c3~a9", "x" * 300, "x" * 301]
    folders = folders_of(f"run/{name}/1" for name in ["aml", "LogMap", *awkward])
    assert [folders["run/aml/1"], folders["run/LogMap/1"]] == ["run/aml/1/", "run/LogMap/1/"]
    assert [name for name in awkward if folders[f"run/{name}"] == f"run/{name}/"] == []
    assert len({folder.lower() for folder in folders.values()}) == len(folders)
