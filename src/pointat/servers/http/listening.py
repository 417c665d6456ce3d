"""Taking a port, and serving on it until told to stop."""

import ipaddress
import signal
import socket
from contextlib import suppress

import uvicorn
from starlette.types import ASGIApp

from pointat.core.errors import InputError

_GRACE_SECONDS = 30
# Longer than clients keep an idle connection, so that none sends a request down one that is being closed.
_IDLE_SECONDS = 75


def listen(host: str, port: int, *, has_token: bool) -> socket.socket:
    """Without a token, only a loopback address is taken. Port 0 is any free one."""
    try:
        # IPv4 first: for "localhost" it is the one that every client tries.
        family, *_, address = min(socket.getaddrinfo(host.strip("[]"), port, type=socket.SOCK_STREAM))
    except (OSError, UnicodeError):
        raise InputError(f"the host {host!r} is not an address, or a name that resolves") from None
    if not has_token and not ipaddress.ip_address(address[0]).is_loopback:
        raise InputError(f"other machines could reach {host}, so a token is required: set POINTAT_TOKEN to a secret")
    try:
        listener = socket.create_server(address, family=family, backlog=2048)
    except OSError as error:
        reason = str(error.strerror).partition(" (")[0]
        raise InputError(f"cannot listen on {host} port {port}: {reason}; choose another --host or --port") from error
    # asyncio leaves this off for a socket that it did not make, and each reply would wait 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def url_of(listener: socket.socket) -> str:
    host, port, *_ = listener.getsockname()
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def server_for(app: ASGIApp) -> uvicorn.Server:
    return uvicorn.Server(
        uvicorn.Config(
            app,
            log_level="warning",
            ws="none",
            timeout_keep_alive=_IDLE_SECONDS,
            timeout_graceful_shutdown=_GRACE_SECONDS,
        )
    )


def serve_until_stopped(app: ASGIApp, listener: socket.socket) -> None:
    """Ctrl-C or SIGTERM lets the requests in hand finish, and then this returns."""
    # Uvicorn raises the signal again when it is done, and the default handler would skip the caller's cleaning up.
    previous = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with suppress(KeyboardInterrupt):
            server_for(app).run([listener])
    finally:
        signal.signal(signal.SIGTERM, previous)
