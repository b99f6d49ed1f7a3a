"""Writing the public side as a static site."""

import shutil
import tempfile
from functools import partial
from pathlib import Path

from omkg.execution.jobs import noting, retold
from omkg.formats.files import built_in
from omkg.graph.change import DEFAULT_BASE
from omkg.graph.federation.catalogue import SITE_DUMP, SITE_VOID
from omkg.graph.sparql.reader import Reader
from omkg.model.errors import OmkgError
from omkg.model.location import StoreLike
from omkg.model.notices import notify
from omkg.model.table import Table
from omkg.service.site.crawl import Crawl
from omkg.service.site.data import void, write_dump
from omkg.service.site.folder import NO_JEKYLL, check_free, locked, own_files, recorded, update
from omkg.service.site.memory import RememberingReader
from omkg.service.site.names import INDEX
from omkg.service.site.plots import KeptPlots
from omkg.store.store import Store

_ASSETS = ("static/icon.svg", "static/omkg.css", "static/omkg.js")


def site(folder: str | Path, *, store: StoreLike = None) -> Table:
    """Write the public pages, downloads and RDF as files, from `folder`/index.html. The row counts them.

    Writing again removes what is no longer public, and leaves alone every file that omkg did not write.

    >>> omkg.init(title="No results yet", store="new").exists()
    True
    >>> omkg.site("pages", store="new")["pages"]
    [3]
    """
    home, target = Store.at(store), Path(folder)
    home.read_public().close()
    _check_apart(target, home)
    try:
        with locked(target), tempfile.TemporaryDirectory(prefix="omkg-site-") as scratch:
            check_free(target, [INDEX])
            draft = Path(scratch)
            public, revisions = home.open_public()
            with public, RememberingReader(public) as reader:
                plots = KeptPlots(reader, revisions, own_files(target))
                _, notices = noting(partial(_draft, reader, plots), draft)
            # Many files may give cause for the same one.
            retold(None, list(dict.fromkeys(notices)))
            if _needs_no_jekyll(target):
                (draft / NO_JEKYLL).touch()
            return Table.of([{"folder": str(target), **_extent(draft), **update(target, draft)._asdict()}])
    except OSError as error:
        raise OmkgError(f"the site in {target} is not up to date, since writing failed: {error}") from None


def _check_apart(folder: Path, home: Store) -> None:
    public, private = folder.resolve(), home.folder.resolve()
    if private.is_relative_to(public):
        raise OmkgError(f"{folder} holds the store, which a host would publish whole; choose another folder")
    if public.is_relative_to(private):
        raise OmkgError(f"{folder} is inside the store; choose another folder")


def _draft(reader: Reader, plots: KeptPlots, draft: Path) -> None:
    if reader.base == DEFAULT_BASE:
        notify(
            f"the site's IRIs start with {reader.base}; `omkg init --base-iri ADDRESS` moves them to where it will be"
        )
    (draft / "static").mkdir()
    for name in _ASSETS:
        shutil.copyfile(built_in("web") / name, draft / name)
    with (draft / SITE_DUMP).open("wb") as file:
        write_dump(reader, file)
    _keep(draft, SITE_VOID, void(reader))
    Crawl(reader, plots, [*_ASSETS, SITE_DUMP, SITE_VOID], partial(_keep, draft)).run()


def _keep(draft: Path, name: str, content: bytes) -> None:
    (draft / name).parent.mkdir(parents=True, exist_ok=True)
    (draft / name).write_bytes(content)


def _needs_no_jekyll(folder: Path) -> bool:
    """Not where the folder has its own, nor in someone's Jekyll site, which it would switch off."""
    is_theirs = (folder / NO_JEKYLL).exists() and NO_JEKYLL not in recorded(folder)
    return not is_theirs and not (folder / "_config.yml").exists()


def _extent(draft: Path) -> dict[str, int]:
    files = [path for path in draft.rglob("*") if path.is_file()]
    pages = sum(path.suffix == ".html" for path in files)
    return {"pages": pages, "files": len(files), "bytes": sum(path.stat().st_size for path in files)}
