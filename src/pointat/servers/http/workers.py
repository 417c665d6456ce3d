"""The threads that look at screenshots, so that the event loop is always free to refuse or to say that it is well."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from starlette.requests import ClientDisconnect, Request

T = TypeVar("T")


class Workers:
    """First come, first served. The threads are few and fixed, as each keeps the memory of its largest screenshot."""

    def __init__(self, count: int) -> None:
        self._threads = ThreadPoolExecutor(count, thread_name_prefix="pointat")

    async def run(self, request: Request, work: Callable[[], T]) -> T:
        """Call this once the body is read. If the client leaves before its turn, the work is never done."""
        result, departure = asyncio.wrap_future(self._threads.submit(work)), asyncio.ensure_future(request.receive())
        try:
            await asyncio.wait((result, departure), return_when=asyncio.FIRST_COMPLETED)
            if not result.done():
                raise ClientDisconnect
            return result.result()
        finally:
            result.cancel()
            departure.cancel()

    def close(self) -> None:
        self._threads.shutdown(cancel_futures=True)
