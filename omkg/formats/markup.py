"""XML parsed safely: internal entities only, no network, and libxml2's limits on depth and expansion."""

import re
from typing import Any

from lxml import etree

from omkg.model.errors import FormatError

SAFE: dict[str, Any] = {
    "resolve_entities": "internal",
    "no_network": True,
    "load_dtd": False,
    "huge_tree": False,
    "remove_comments": True,
    "remove_pis": True,
}
_ENDS_EARLY = ("Premature end", "Couldn't find end", "AttValue: ' expected")


def parse(data: bytes, name: str, *, deep: bool = False) -> Any:
    """The root element. `deep` lifts the limit on nesting, for a caller that does not recurse."""
    try:
        return etree.fromstring(data.lstrip(), etree.XMLParser(**SAFE | {"huge_tree": deep}))
    except etree.XMLSyntaxError as error:
        raise syntax_error(error, name) from None


def syntax_error(error: Any, name: str, at_end: bool = False) -> FormatError:
    cause = re.sub(r",? line \d+, column \d+$", "", error.msg).strip()
    if at_end or cause.startswith(_ENDS_EARLY):
        cause = f"the XML ends early, so the file looks truncated ({cause})"
    elif "amplification" in cause:
        cause = "XML entities expand to more than five times the file's size"
    elif depth := re.match(r"Excessive depth in document: (\d+)", cause):
        cause = f"XML elements are nested more than {int(depth[1]):,} deep"
    elif re.match("Entity .* not defined", cause):
        cause += " (external entities are never read)"
    return FormatError(name, cause, f"line {error.lineno}")


def local(tag: str) -> str:
    return tag.rpartition("}")[2]


def escape(text: str) -> str:
    """Text that is safe between tags and in a double-quoted attribute."""
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;").replace('"', "&quot;")
