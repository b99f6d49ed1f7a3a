"""The environment variables that a matcher sees."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from omkg.model.errors import OmkgError
from omkg.model.names import assignments

# omkg's own hold passwords, and the way to the store where the references are.
_OWN = "OMKG_"
# Enough to find programs and to read text.
_MINIMAL = ("PATH", "LANG", "LC_ALL", "LC_CTYPE", "TZ", "JAVA_HOME", "LD_LIBRARY_PATH")


@dataclass(frozen=True)
class Environment:
    # Whether all is left out that the user has not named.
    minimal: bool = False
    named: Mapping[str, str] = field(default_factory=dict, repr=False)

    def variables(self, home: str) -> dict[str, str]:
        """Those of this machine that may pass, and the named ones. A minimal environment has `home` as its HOME."""
        if self.minimal:
            return {name: os.environ[name] for name in _MINIMAL if name in os.environ} | {
                "HOME": home,
                **self.named,
            }
        inherited = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(_OWN) and name != "OLDPWD"
        }
        return inherited | dict(self.named)


def named_variables(given: Iterable[str] | Mapping[str, str]) -> dict[str, str]:
    """The values of NAME=VALUE, and of each bare NAME in this process."""
    texts = (
        [f"{name}={value}" for name, value in given.items()] if isinstance(given, Mapping) else list(given)
    )
    named = assignments(text for text in texts if "=" in text)
    for name in (text for text in texts if "=" not in text):
        if name not in os.environ:
            raise OmkgError(f"the environment variable {name} is not set")
        named[name] = os.environ[name]
    if own := [name for name in named if name.startswith(_OWN)]:
        raise OmkgError(f"{own[0]} is omkg's own variable, and no matcher gets those")
    return named
