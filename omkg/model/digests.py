"""Names that follow from content."""

import hashlib


def text_digest(text: str, length: int = 64) -> str:
    """The first hexadecimal digits of the text's SHA-256."""
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:length]


def digest(*values: object) -> str:
    """Twelve digits that are the same for the same values."""
    return text_digest(ascii(values), 12)
