"""The user's credentials for another server, which come from the environment and appear in no message."""

import os
import re
import urllib.request
from base64 import b64encode
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from omkg.model.errors import OmkgError


class _OwnSchemeOnly:
    """urllib raises ValueError at a challenge for another scheme, such as Bearer. The refusal is what to report."""

    def http_error_401(self, *arguments: Any) -> Any:
        with suppress(ValueError):
            return super().http_error_401(*arguments)  # type: ignore[misc]


class _Digest(_OwnSchemeOnly, urllib.request.HTTPDigestAuthHandler):
    pass


class _Basic(_OwnSchemeOnly, urllib.request.HTTPBasicAuthHandler):
    pass


class _Bearer(urllib.request.BaseHandler):
    def __init__(self, token: str) -> None:
        self._token = token

    def http_error_401(self, request: urllib.request.Request, *_: Any) -> Any:
        if request.has_header("Authorization"):
            return None
        request.add_unredirected_header("Authorization", f"Bearer {self._token}")
        return self.parent.open(request, timeout=request.timeout)


@dataclass(frozen=True, repr=False)
class Credentials:
    user: str = ""
    password: str = ""
    token: str = ""

    @classmethod
    def from_environment(cls) -> "Credentials":
        user, password, token = (os.environ.get(f"OMKG_{name}", "") for name in ("USER", "PASSWORD", "TOKEN"))
        if not re.fullmatch(r"[ -~]*", token := token.strip()):
            raise OmkgError("OMKG_TOKEN holds a character that no header can carry")
        return cls(user, password, token)

    def handlers(self, url: str) -> list[urllib.request.BaseHandler]:
        """Those that answer a challenge, from this address alone."""
        if not self.user:
            return [_Bearer(self.token)] if self.token else []
        passwords = urllib.request.HTTPPasswordMgrWithDefaultRealm()
        passwords.add_password(None, url.partition("?")[0], self.user, self.password)
        return [_Digest(passwords), _Basic(passwords), *([_Bearer(self.token)] if self.token else [])]

    def headers(self) -> list[tuple[str, str]]:
        return [("Authorization", f"Bearer {self.token}")] if self.token else []

    def hidden_in(self, text: str) -> str:
        """A server's error may quote the request."""
        basic = b64encode(os.fsencode(f"{self.user}:{self.password}")).decode() if self.user else ""
        for secret in filter(None, (basic, self.token, self.password)):
            text = text.replace(secret, "…")
        return text
