"""XML parsed safely: internal entities only, no network, and libxml2's limits on depth and expansion."""

import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from lxml import etree

from omkg.model.errors import FormatError
from omkg.model.excerpts import excerpt

SAFE: dict[str, Any] = {
    "resolve_entities": "internal",
    "no_network": True,
    "load_dtd": False,
    "huge_tree": False,
    "remove_comments": True,
    "remove_pis": True,
    # Only so that `check` can tell which errors matter.
    "recover": True,
}
_PIECE = 2**18
_ENDS_EARLY = ("Premature end", "Couldn't find end", "AttValue: ' expected")


def parse(data: bytes, name: str, *, deep: bool = False) -> Any:
    """The root element. `deep` lifts the limit on nesting, for a caller that does not recurse."""
    parser, root = etree.XMLParser(**SAFE | {"huge_tree": deep}), None
    with suppress(etree.XMLSyntaxError):
        root = etree.fromstring(data.lstrip(), parser)
    check(parser.error_log, name)
    if root is None:
        raise FormatError(name, "this XML has no element")
    return root


def rewritten_in_pieces(data: bytes, tag: str, mend: Callable[[Any], None]) -> bytes | None:
    """A long document with this root as UTF-8, with little of its tree in memory at once. It may nest deeply.

    None for a short, another or a faulty one, which `parse` must take. `mend` sees the root before each piece.
    """
    if len(data) <= _PIECE:
        return None
    parser = etree.XMLPullParser(["start"], tag=tag, **SAFE | {"huge_tree": True})
    data, pieces, root = data.lstrip(), [], None
    try:
        for start in range(0, len(data), _PIECE):
            parser.feed(data[start : start + _PIECE])
            root = next((element for _, element in parser.read_events()), None) if root is None else root
            if root is None or root.getparent() is not None:
                return None
            if len(root) > 1:
                mend(root)
                pieces.append(_take_finished(root))
        mend(root := parser.close())
        check(parser.feed_error_log, "")
    except (etree.XMLSyntaxError, FormatError):
        return None
    opening, bracket, rest = etree.tostring(root, encoding="utf-8").partition(b">")
    return b"".join([opening, bracket, *pieces, rest])


def _take_finished(root: Any) -> bytes:
    """The text of all but the last child, which the parser may still be filling. Only that one stays."""
    before = etree.tostring(root, encoding="utf-8").partition(b">")[2]
    root.text = None
    del root[:-1]
    return before.removesuffix(etree.tostring(root, encoding="utf-8").partition(b">")[2])


def check(log: Any, name: str, at_end: bool = False) -> None:
    """Raise the first error in a parser's log. A namespace may be any IRI, though libxml2 wants a URI."""
    for entry in log.filter_from_errors():
        if entry.type_name != "WAR_NS_URI":
            raise FormatError(name, _cause(excerpt(entry.message.strip()), at_end), f"line {entry.line}")


def _cause(message: str, at_end: bool) -> str:
    if "amplification" in message:
        return "XML entities expand to more than five times the file's size"
    if depth := re.match(r"Excessive depth in document: (\d+)", message):
        return f"XML elements are nested more than {int(depth[1]):,} deep"
    if at_end or message.startswith(_ENDS_EARLY):
        return f"the XML ends early, so the file looks truncated ({message})"
    if re.match("Entity .* not defined", message):
        return f"{message} (external entities are never read)"
    return message


def local(tag: str) -> str:
    return tag.rpartition("}")[2]


def escape(text: str) -> str:
    """Text that is safe between tags and in a double-quoted attribute."""
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;").replace('"', "&quot;")
