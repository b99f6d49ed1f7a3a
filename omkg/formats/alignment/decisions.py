"""The ways in which people and models say yes and no to a match."""

import re
from functools import lru_cache

from omkg.formats.tabular.sheets import number

# These say what is meant, whatever the heading.
_OUTSPOKEN = {
    **dict.fromkeys(("match", "matched", "accept", "accepted", "approved"), True),
    **dict.fromkeys(("nomatch", "nonmatch", "notmatch", "notamatch", "mismatch", "unmatched"), False),
    **dict.fromkeys(("reject", "rejected", "denied", "notequivalent"), False),
}
_YES = "yes y true t keep same equivalent positive valid correct right ✓ ✔ ✅ ja wahr oui vrai sí si sim verdadero"
_NO = "no not n false f drop different none negative invalid incorrect wrong ✗ ✘ ❌ nein falsch non faux não falso"
_WORDS = _OUTSPOKEN | dict.fromkeys(_YES.split(), True) | dict.fromkeys(_NO.split(), False)
_SENTENCE = r"(?i)\W*(yes|no|true|false)\**\s*[,.:;!\n–—]"


@lru_cache(maxsize=1024)
def decision(text: str) -> bool | None:
    """True for yes, False for no, and None for anything else. A model may go on to give its reasons."""
    if (value := number(text)) is not None:
        return {1.0: True, 0.0: False}.get(value)
    opening = re.match(_SENTENCE, text)
    return _WORDS.get(_plain(opening[1] if opening else text))


def is_outspoken(text: str) -> bool:
    return _plain(text) in _OUTSPOKEN


def _plain(text: str) -> str:
    return re.sub(r"[\s_*.!'\"-]+", "", text[:100]).casefold()
