"""Keeps other sites' pages out. A browser lets any of them send requests to a local server."""

import dataclasses
import ipaddress
import re
import socket
from collections.abc import Iterable

import flask
from werkzeug.exceptions import Forbidden

from tfpronoun.core.errors import InputError

_HOST = re.compile(r"(?:\[(?P<address>[^\]]+)\]|(?P<name>[\w.-]+))(?::[0-9]*)?")


@dataclasses.dataclass(frozen=True)
class Access:
    """The names that the server answers to, beside `localhost` and any IP address.

    A site can point a name of its own at this machine, and its pages may then read our answers
    (DNS rebinding). It cannot do that with an address, or with a name that is not its own.
    """

    own: frozenset[str] = frozenset()
    allowed: frozenset[str] = frozenset()
    """Named by the user. A proxy may serve our page under these, and send another `Host` on."""
    is_on_network: bool = False

    @classmethod
    def of(cls, host: str, address: str, allowed: Iterable[str] = ()) -> "Access":
        """For a server that was started for `host`, and listens on `address`."""
        names = {given: _name(given) for given in allowed}
        for given, name in names.items():
            if not name:
                cause = f"--allow-host {given!r} is no host name; give one such as mt.example.org"
                raise InputError(cause)
        machine = socket.gethostname()
        own = [host, machine, machine.partition(".")[0] + ".local"]
        if is_on_network := not ipaddress.ip_address(address).is_loopback:
            own.append(socket.getfqdn())
        return cls(frozenset(map(_name, own)) - {""}, frozenset(names.values()), is_on_network)

    def check(self) -> None:
        """Raises `Forbidden` if the current request may come from another site's page."""
        headers = flask.request.headers
        host = headers.get("Host", "")  # A browser always sends one.
        if host and not self._answers_to(_name(host)):
            raise Forbidden(f"This server was not started for {host[:200]!r}; add --allow-host")
        if flask.request.method in ("GET", "HEAD", "OPTIONS"):
            return
        if site := headers.get("Sec-Fetch-Site"):
            is_ours = site in ("same-origin", "none")
        else:  # Browsers send that header only to https and to loopback.
            origin = headers.get("Origin", host).rpartition("://")[2]
            is_ours = origin.lower() == host.lower() or _name(origin) in self.allowed
        if not is_ours:
            raise Forbidden("Another site's page may not send requests to this server")

    def _answers_to(self, name: str) -> bool:
        if name in self.own | self.allowed or name.rpartition(".")[2] == "localhost":
            return True
        # No site has a name without a dot. Containers know each other by such names.
        return _is_address(name) or (self.is_on_network and bool(name) and "." not in name)


def _name(host: str) -> str:
    """As a browser would send it, without the port. Empty if this is no host."""
    if _is_address(host):
        return host
    try:
        found = _HOST.fullmatch(host)
        name = (found["address"] or found["name"]) if found else ""
        return name.encode("idna").decode().lower().removesuffix(".")
    except UnicodeError:
        return ""


def _is_address(name: str) -> bool:
    try:
        ipaddress.ip_address(name)
    except ValueError:
        return False
    return True
