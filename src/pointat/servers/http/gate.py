"""Decides from its headers alone whether a request may come in, and keeps its body within the limits."""

import asyncio
import base64
import hmac
import ipaddress
from dataclasses import dataclass
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MEGABYTE = 1024 * 1024


@dataclass(frozen=True, slots=True)
class Limits:
    body_bytes: int = 32 * MEGABYTE
    requests: int = 64
    """How many may be uploading, waiting or at work at once."""
    upload_seconds: float = 60


class Gate:
    def __init__(self, app: ASGIApp, token: str | None, limits: Limits) -> None:
        self._app, self._token, self._limits = app, token, limits
        self._inside = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        headers, is_work = Headers(scope=scope), scope["method"] == "POST"
        try:
            self._check_caller(headers, is_page=not is_work and _is_page(scope["path"]))
            if is_work:
                self._check_room(headers)
        except HTTPException as refusal:
            return await JSONResponse({"detail": refusal.detail}, refusal.status_code, refusal.headers)(
                scope, receive, send
            )
        self._inside += is_work
        try:
            await self._app(scope, self._metered(receive), send)
        finally:
            self._inside -= is_work

    def _check_caller(self, headers: Headers, *, is_page: bool) -> None:
        host = headers.get("host", "")
        if self._token is None and not _names_loopback(host):
            # Any site can point its own name at 127.0.0.1, and a browser then takes this server for part of it.
            raise HTTPException(403, "without a token this server answers only to localhost: set POINTAT_TOKEN")
        origin = headers.get("origin")
        # A proxy may rewrite the host, but then the browser itself says whose page is asking.
        if origin is not None and origin.partition("://")[2] != host and headers.get("sec-fetch-site") != "same-origin":
            raise HTTPException(403, "pages of other sites may not use this server")
        if self._token is not None and not is_page and not hmac.compare_digest(_offered(headers), self._token.encode()):
            advice = 'the token is missing or wrong: send "Authorization: Bearer TOKEN"'
            raise HTTPException(401, advice, {"WWW-Authenticate": "Bearer"})

    def _check_room(self, headers: Headers) -> None:
        self._check_size(int(headers.get("content-length", 0)))
        if self._inside >= self._limits.requests:
            advice = f"the server is busy with {self._inside} requests, which is its limit: try again shortly"
            raise HTTPException(503, advice, {"Retry-After": "1"})

    def _check_size(self, size: int) -> None:
        if size > self._limits.body_bytes:
            raise HTTPException(
                413, f"the request is too large: the limit is {self._limits.body_bytes / MEGABYTE:g} MB"
            )

    def _metered(self, receive: Receive) -> Receive:
        """A chunked body does not say its size, and a stalled one would keep its place in the queue for ever."""
        size = 0
        deadline: float | None = asyncio.get_running_loop().time() + self._limits.upload_seconds

        async def metered() -> Message:
            nonlocal size, deadline
            try:
                async with asyncio.timeout_at(deadline):
                    message = await receive()
            except TimeoutError:
                advice = f"the request did not arrive within {self._limits.upload_seconds:g} s"
                raise HTTPException(408, advice, {"Connection": "close"}) from None
            self._check_size(size := size + len(message.get("body", b"")))
            if not message.get("more_body"):
                deadline = None
            return message

        return metered


def _is_page(path: str) -> bool:
    """The page's files hold no data, and a browser cannot send a token for them."""
    return path == "/" or path.startswith("/page/")


def _names_loopback(host: str) -> bool:
    try:
        name = urlsplit(f"//{host}").hostname or ""
        return name == "localhost" or ipaddress.ip_address(name).is_loopback
    except ValueError:
        return False


def _offered(headers: Headers) -> bytes:
    """A client that can be given only an address sends the password in it, which is the Basic scheme."""
    scheme, _, credentials = headers.get("authorization", "").partition(" ")
    if scheme.lower() == "basic":
        try:
            return base64.b64decode(credentials).partition(b":")[2]
        except ValueError:
            return b""
    return credentials.strip().encode() if scheme.lower() == "bearer" else b""
