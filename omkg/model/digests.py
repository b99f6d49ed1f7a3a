"""Short names that follow from content."""

import hashlib


def digest(*settings: object) -> str:
    """A path step that is the same for the same request, whose result then replaces the earlier one."""
    return hashlib.sha256(ascii(settings).encode()).hexdigest()[:12]
