"""The routes."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from importlib.metadata import version
from pathlib import Path
from typing import Any, Literal

from fastapi import APIRouter, Depends, FastAPI, HTTPException, Request, Response
from fastapi.responses import JSONResponse
from fastapi.security import HTTPBearer
from pydantic import BaseModel, Field
from starlette.requests import ClientDisconnect

from pointat.core.errors import InputError, PointatError
from pointat.core.scene import Role
from pointat.core.screenshot import MAX_PIXELS
from pointat.finder import Finder
from pointat.servers.drawing import MarkScene
from pointat.servers.http.bodies import FindBody, ParseBody, RememberBody, documented, read_body
from pointat.servers.http.gate import Gate, Limits
from pointat.servers.http.omniparser import OmniBody, OmniProbe, OmniReply, omniparse
from pointat.servers.http.workers import Workers
from pointat.servers.schemas import Answer, Listing

MemoryKind = Literal["file", "temporary", "read_only", "none"]

_PAGE = Path(__file__).with_name("page")
# Windows takes media types from its registry, which is often wrong about scripts.
_MEDIA_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".png": "image/png",
    ".svg": "image/svg+xml",
}
_PAGE_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' blob:; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


class Problem(BaseModel):
    detail: str = Field(description="One line that names the cause.")


class Taught(BaseModel):
    id: int
    role: Role
    label: str
    action: str
    temporary: bool = Field(description="Whether the lesson is lost when the server stops.")


class Health(BaseModel):
    status: Literal["ok"] = "ok"
    version: str
    memory: MemoryKind
    max_body_bytes: int
    max_pixels: int
    max_requests: int


_PROBLEMS: dict[int | str, dict[str, Any]] = {
    status: {"model": Problem, "description": description}
    for status, description in {
        400: "The body is neither a JSON object nor a form.",
        401: "The token is missing or wrong.",
        403: "It came from another site's page, or this server may not learn.",
        408: "The body took too long to arrive.",
        413: "The body or the image is too large.",
        422: "The image, the words or another field cannot be used.",
        503: "The queue is full.",
    }.items()
}


def create_app(
    finder: Finder,
    mark: MarkScene,
    *,
    workers: int,
    token: str | None = None,
    limits: Limits | None = None,
    temporary_memory: bool = False,
) -> FastAPI:
    """Without a token, the app answers only requests that are addressed to localhost."""
    limits, threads, memory = limits or Limits(), Workers(workers), _memory_kind(finder, temporary_memory)
    health = Health(
        version=version("pointat"),
        memory=memory,
        max_body_bytes=limits.body_bytes,
        max_pixels=MAX_PIXELS,
        max_requests=limits.requests,
    )

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        with closing(threads):
            yield

    app = FastAPI(
        title="pointat",
        summary="Give it a screenshot and plain words; it says where to click, or that the thing is not there.",
        version=health.version,
        lifespan=lifespan,
        docs_url=None,  # Both viewers load their scripts from other sites.
        redoc_url=None,
        generate_unique_id_function=lambda route: route.name,
        dependencies=[Depends(HTTPBearer(auto_error=False))] if token else [],  # For OpenAPI; the gate enforces it.
        exception_handlers={PointatError: _explain, ClientDisconnect: _nobody_listens},
    )
    app.add_middleware(Gate, token=token, limits=limits)
    app.include_router(_own_routes(finder, threads, memory), prefix="/v1", responses=_PROBLEMS)
    app.include_router(_omniparser_routes(finder, mark, threads), tags=["OmniParser"])
    app.include_router(_page_routes(), include_in_schema=False)

    @app.get("/health", name="health")
    async def report_health() -> Health:
        """Say that the server is up, and what its limits are. This never waits in the queue."""
        return health

    return app


def _own_routes(finder: Finder, threads: Workers, memory: MemoryKind) -> APIRouter:
    routes = APIRouter()

    @routes.post("/find", openapi_extra=documented(FindBody))
    async def find(request: Request) -> Answer:
        """Say where the words point. "Not found" is an answer like any other, with status 200."""
        body = await read_body(request, FindBody)
        result = await threads.run(
            request, lambda: finder.find(body.image, body.instruction, region=body.region, threshold=body.threshold)
        )
        return Answer.model_validate(result.to_dict())

    @routes.post("/parse", openapi_extra=documented(ParseBody))
    async def parse(request: Request) -> Listing:
        """List every element."""
        body = await read_body(request, ParseBody)
        scene = await threads.run(request, lambda: finder.parse(body.image))
        return Listing.model_validate(scene, from_attributes=True)

    @routes.post("/remember", openapi_extra=documented(RememberBody))
    async def remember(request: Request) -> Taught:
        """Teach that the words mean the element in the box."""
        if memory in ("none", "read_only"):
            reason = "its memory is read-only" if memory == "read_only" else "its grounder cannot use a memory"
            raise HTTPException(403, f"this server cannot be taught: {reason}")
        body = await read_body(request, RememberBody)
        lesson = await threads.run(
            request, lambda: finder.remember(body.image, body.instruction, body.box, body.action, body.label)
        )
        temporary = memory == "temporary"
        return Taught(id=lesson.id, role=lesson.role, label=lesson.label, action=lesson.action, temporary=temporary)

    return routes


def _omniparser_routes(finder: Finder, mark: MarkScene, threads: Workers) -> APIRouter:
    routes = APIRouter()

    @routes.post("/parse/", openapi_extra=documented(OmniBody), responses=_PROBLEMS)
    @routes.post("/parse", include_in_schema=False)
    async def omniparser_parse(request: Request) -> OmniReply:
        """List every element, as OmniParser's server does."""
        body = await read_body(request, OmniBody)
        return await threads.run(request, lambda: omniparse(finder, mark, body.base64_image))

    @routes.get("/probe/")
    @routes.get("/probe", include_in_schema=False)
    async def omniparser_probe() -> OmniProbe:
        return OmniProbe()

    return routes


def _page_routes() -> APIRouter:
    routes = APIRouter()
    files = {file.name: file for file in _PAGE.iterdir() if file.suffix in _MEDIA_TYPES}

    @routes.get("/page/{name}")
    def page_file(name: str) -> Response:
        if name not in files:
            raise HTTPException(404)
        return Response(files[name].read_bytes(), media_type=_MEDIA_TYPES[files[name].suffix], headers=_PAGE_HEADERS)

    @routes.get("/")
    def page() -> Response:
        return page_file("index.html")

    return routes


def _memory_kind(finder: Finder, temporary: bool) -> MemoryKind:
    if finder.memory is None:
        return "none"
    return "read_only" if finder.memory.read_only else "temporary" if temporary else "file"


async def _explain(_: Request, error: Exception) -> Response:
    return JSONResponse({"detail": str(error)}, 422 if isinstance(error, InputError) else 500)


async def _nobody_listens(_: Request, __: Exception) -> Response:
    return Response(status_code=499)
