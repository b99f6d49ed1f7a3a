"""A page of the service, with its links turned to files."""

import posixpath
from collections.abc import Callable
from typing import Any, NamedTuple
from urllib.parse import quote

from lxml import html

from omkg.service.site.layout import Address


class Target(NamedTuple):
    """A file of the site."""

    name: str
    # What a browser saves it as.
    saved_as: str | None = None


# Gives the file for an address, if there is one. The flag says that the address is the open tab's.
Locator = Callable[[Address, bool], Target | None]


def relinked(page: bytes, name: str, locate: Locator) -> bytes:
    """With relative links, and without the forms and links that only a server could answer."""
    document = html.document_fromstring(page, html.HTMLParser(encoding="utf-8", huge_tree=True))
    for form in document.xpath("//form"):
        form.drop_tree()
    for element in document.xpath("//*[starts-with(@href, '/') or starts-with(@src, '/')]"):
        attribute = "href" if "href" in element.attrib else "src"
        url, mark, fragment = element.get(attribute).partition("#")
        address = Address.of(url).in_format("svg") if element.tag == "img" else Address.of(url)
        if target := locate(address, element.get("aria-current") == "true"):
            element.set(attribute, _relative(target.name, name) + mark + fragment)
            if target.saved_as and element.tag == "a":
                element.set("download", target.saved_as)
        else:
            _unlink(element)
    return html.tostring(document, encoding="utf-8", doctype="<!doctype html>")


def _relative(target: str, page: str) -> str:
    return quote(posixpath.relpath(f"/{target}", posixpath.dirname(f"/{page}")))


def _unlink(element: Any) -> None:
    """A name stays as text. A button, a download or a picture would make no sense."""
    if element.tag == "img":
        next(element.iterancestors("figure"), element).drop_tree()
    elif element.tag != "a" or "download" in element.attrib or "button" in element.classes:
        element.drop_tree()
    else:
        element.tag = "span"
        element.attrib.clear()
