"""Registering tools."""

import tempfile
from dataclasses import replace
from pathlib import Path

from omkg.formats.config.tools import read_tools
from omkg.formats.files import built_in
from omkg.graph.tools.registry import put_version
from omkg.matchers.kinds import located
from omkg.matchers.packages import packed
from omkg.model.location import StoreLike
from omkg.model.table import Table
from omkg.model.track import Document
from omkg.store.store import Store


def import_tool(file: str | Path, *, store: StoreLike = None) -> Table:
    """Register the tool versions that a TOML file describes, and keep their packages in the store.

    >>> _ = Path("tool.toml").write_text('name = "Example"\\nversion = "1.0"')
    >>> omkg.import_tool("tool.toml")["version"]
    ['1.0']
    """
    home, folder = Store.at(store), Path(file).absolute().parent
    tools, rows = read_tools(Document.at(file)), []
    with tempfile.TemporaryDirectory(prefix="omkg-") as scratch, home.write() as change:
        for number, tool in enumerate(tools):
            matcher = tool.matcher and packed(located(tool.matcher, folder), Path(scratch, str(number)))
            sha256 = home.file_store.keep(matcher.package) if matcher and matcher.package else None
            put_version(change, replace(tool, matcher=matcher), folder, sha256)
            rows.append(
                {"tool": tool.name, "version": tool.version, "runnable": bool(matcher), "sha256": sha256}
            )
    return Table.of(rows)


def import_catalogue(store: StoreLike = None) -> Table:
    """The sixteen systems of the SEALS report's appendix."""
    return import_tool(built_in("ontology") / "data" / "tools.toml", store=store)
