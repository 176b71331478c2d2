"""Who may use the workbench, and under which names."""

import hmac
import ipaddress
import re
import secrets
import socket
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Self

from assay.model.errors import AssayError

TOKEN_VARIABLE = "ASSAY_TOKEN"
_TOKEN = re.compile(r"[!-~]{16,}")
_HOST = re.compile(r"(?:\[(?P<v6>[0-9a-f:.]+)\]|(?P<name>[a-z0-9_.-]+?)\.?)(?::\d{1,5})?", re.ASCII)


@dataclass(frozen=True)
class Access:
    """By default, anyone on this machine and nobody else."""

    token: str | None = field(default=None, repr=False)
    names: frozenset[str] = frozenset()

    @classmethod
    def of(cls, host: str, allowed: Sequence[str] = (), token: str | None = None) -> Self:
        """Makes a token if others can reach the server and none is given. A name of its own means a proxy."""
        if token and not _TOKEN.fullmatch(token):
            raise AssayError(f"{TOKEN_VARIABLE} must be at least 16 ASCII characters, with no spaces")
        names = set()
        for each in allowed:
            if not (name := _name_in(each)):
                raise AssayError(f"{each!r} is not a host's name, such as assay.example.com")
            names.add(name)
        if not is_loopback(host):
            names |= {host.lower(), socket.gethostname().lower()}
        return cls(token or (secrets.token_urlsafe(24) if names else None), frozenset(names))

    def answers_to(self, host_header: str) -> bool:
        """Another site can point a name of its own at this server (DNS rebinding), but cannot claim an address."""
        name = _name_in(host_header)
        return name in self.names or is_loopback(name) or bool(self.token and _address(name))

    def is_token(self, offered: str) -> bool:
        return _same(offered.strip(), self.token or "")

    def is_cookie(self, offered: str) -> bool:
        return _same(offered, self.cookie)

    @property
    def cookie(self) -> str:
        """Not the token, since a browser sends its cookies to every port of a host."""
        return self._derived("cookie")

    @property
    def cookie_name(self) -> str:
        """Its own, so that signing in to one workbench does not sign out of another on the same host."""
        return f"assay-{self._derived('name')[:4]}"

    def _derived(self, purpose: str) -> str:
        return hmac.new((self.token or "").encode(), purpose.encode(), "sha256").hexdigest()


def is_loopback(name: str) -> bool:
    address = _address(name)
    return address.is_loopback if address else name.lower() == "localhost"


def _name_in(host: str) -> str:
    found = _HOST.fullmatch(host.lower())
    return found["v6"] or found["name"] if found else ""


def _address(name: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(name)
    except ValueError:
        return None


def _same(offered: str, secret: str) -> bool:
    return bool(secret) and hmac.compare_digest(offered.encode(errors="replace"), secret.encode())
