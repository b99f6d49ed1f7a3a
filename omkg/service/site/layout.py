"""Which of the service's addresses become files, and under what names."""

import posixpath
from dataclasses import dataclass
from urllib.parse import parse_qsl, unquote, urlsplit

from omkg.graph.sparql.reader import Reader
from omkg.graph.terms import Iri, slug
from omkg.service.site.names import INDEX, folders_of, portable, with_digest
from omkg.views.resources.cells import cell_counts
from omkg.views.tables.formats import FORMATS

_CLASSES = ("omkg:Track", "omkg:Campaign", "omkg:Tool", "omkg:TestCase", "omkg:Run")
_GENERAL_PAGES = ("ns", "shapes")
# An Excel file differs each time that it is written, and Jekyll would run Markdown as a template.
_TABLES = {name: FORMATS[name].suffix for name in FORMATS if name in ("csv", "json", "latex")}
_ALIGNMENTS = {"alignment": ".rdf", "sssom": ".sssom.tsv"}


@dataclass(frozen=True)
class Address:
    """What a link asks of the service."""

    path: str
    arguments: tuple[tuple[str, str], ...] = ()

    @classmethod
    def of(cls, url: str) -> "Address":
        parts = urlsplit(url)
        return cls(unquote(parts.path), tuple(parse_qsl(parts.query)))

    def all(self, name: str) -> list[str]:
        return [value for key, value in self.arguments if key == name]

    def one(self, name: str) -> str:
        return next(iter(self.all(name)), "")

    def in_format(self, name: str) -> "Address":
        others = (pair for pair in self.arguments if pair[0] != "format")
        return Address(self.path, (*others, ("format", name)))


class SiteLayout:
    """Each page has a folder. Its tabs, plots and downloads stand beside it."""

    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        described = (iri for name in _CLASSES for iri in reader.instances(name))
        paths = [*_GENERAL_PAGES, *(self._path(iri)[1:] for iri in described if iri.startswith(reader.base))]
        folders = folders_of(paths)
        self.pages = {Address(f"/{path}"): folders[path] + INDEX for path in ("", *paths)}
        self._taken = {folder.rstrip("/").lower() for folder in folders.values()}
        self._taken |= {name.lower() for name in self.pages.values()}

    def _path(self, iri: str) -> str:
        return "/" + iri.removeprefix(self._reader.base)

    def versions(self) -> dict[Address, str]:
        """A tool's page is also that of each of its versions."""
        tools = {iri: self._reader.value(iri, "omkg:tool") for iri in self._reader.instances("omkg:System")}
        pages = {iri: self.pages.get(Address(self._path(tool))) for iri, tool in tools.items() if tool}
        return {Address(self._path(iri)): name for iri, name in pages.items() if name}

    def tab(self, address: Address) -> str | None:
        """A new name for a page with another plot, or with the cells of another verdict."""
        page = self.pages.get(Address(address.path))
        match address.arguments if page else None:
            case [("plot", name)]:
                pass
            case [("verdict", name)] if self._has_cells(address.path, name):
                pass
            case _:
                return None
        return self._claim(page or "", name, ".html", address)

    def _has_cells(self, run: str, verdict: str) -> bool:
        return bool(cell_counts(self._reader, Iri(self._reader.base + run[1:])).get(verdict))

    def download(self, address: Address, page: str) -> str | None:
        """A new name for a plot, a table or an alignment, beside the page that offers it."""
        format_name, campaigns = address.one("format"), address.all("campaign")
        if address.path == "/plot" and format_name == "svg":
            return self._claim(page, address.one("kind"), ".svg", address)
        if address.path == "/view" and format_name in _TABLES:
            stem = campaigns[0] if len(campaigns) == 1 else "results"
            return self._claim(page, stem, _TABLES[format_name], address)
        if address.path.startswith("/query/") and format_name in _TABLES:
            return self._claim(page, posixpath.basename(address.path), _TABLES[format_name], address)
        if format_name in _ALIGNMENTS:
            stem = "reference" if address.path.endswith("/reference/alignment") else "alignment"
            return self._claim(page, stem, _ALIGNMENTS[format_name], address)
        return None

    def _claim(self, page: str, stem: str, suffix: str, address: Address) -> str:
        folder = page.rpartition("/")[0]
        name = posixpath.join(folder, portable(slug(stem)) + suffix)
        if name.lower() in self._taken:
            name = posixpath.join(folder, with_digest(stem, repr(address)) + suffix)
        self._taken.add(name.lower())
        return name
