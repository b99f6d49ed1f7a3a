"""Writing a campaign's report."""

import math
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Literal

from omkg.formats.files import write_file
from omkg.graph.campaigns import campaign_names
from omkg.model.errors import AccessError, OmkgError, unknown
from omkg.model.location import StoreLike
from omkg.store.store import Store
from omkg.views.reports.report import THRESHOLDS, build_report
from omkg.views.reports.typeset import as_html, as_latex

_FORMATS = {".html": "html", ".htm": "html", ".tex": "latex"}


def report(
    campaign: str,
    output: str | Path | None = None,
    *,
    format: Literal["html", "latex"] | None = None,
    thresholds: Iterable[float] = (),
    standalone: bool = False,
    include_private: bool = False,
    store: StoreLike = None,
) -> list[Path]:
    """Write an HTML page, or a LaTeX fragment with PDF figures beside it. Gives the files, the report first.

    It shows only what is public, unless `include_private`. `standalone` makes the LaTeX a whole document.

    >>> omkg.report("demo")[0].name
    'demo.html'
    """
    path, kind = _destination(campaign, output, format or ("latex" if standalone and not output else None))
    if standalone and kind != "latex":
        raise OmkgError("`standalone=True` is for LaTeX; an HTML report always stands alone")
    cuts = sorted(set(thresholds)) or THRESHOLDS
    if not all(map(math.isfinite, cuts)):
        raise OmkgError("a threshold must be a finite number")
    home = Store.at(store)
    reader = home.read() if include_private else home.read_public()
    if campaign not in campaign_names(reader) and campaign in campaign_names(home.read()):
        raise AccessError(
            f"the campaign {campaign} is private; `include_private=True` reports on it all the same"
        )
    document = build_report(reader, campaign, thresholds=cuts, private=include_private)
    text, figures = (
        (as_html(document), {})
        if kind == "html"
        else as_latex(document, _plain(path.stem), standalone=standalone)
    )
    files = {path: text} | {path.with_name(name): data for name, data in figures.items()}
    for file, data in files.items():
        write_file(file, data)
    return list(files)


def _destination(campaign: str, output: str | Path | None, format: str | None) -> tuple[Path, str]:
    if format not in (None, "html", "latex"):
        raise unknown("format of report", str(format), ("html", "latex"))
    if output is None or Path(output).is_dir():
        name = _plain(campaign) + (".tex" if format == "latex" else ".html")
        return Path(output or ".") / name, format or "html"
    if not (format := format or _FORMATS.get(Path(output).suffix.lower())):
        raise OmkgError(f"{output}: a report's file name ends in .html or .tex, or else give `format=`")
    return Path(output), format


def _plain(name: str) -> str:
    """A file name that LaTeX takes as it is."""
    return re.sub(r"[^A-Za-z0-9]+", "-", name).strip("-") or "report"
