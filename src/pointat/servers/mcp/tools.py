"""What every tool has in common."""

from collections.abc import Awaitable, Callable
from functools import wraps
from inspect import getdoc
from typing import Any, ParamSpec, TypeVar

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

from pointat.core.errors import PointatError

P = ParamSpec("P")
T = TypeVar("T")


def tool(server: MCPServer[Any], *, acts: bool = False) -> Callable[[Callable[P, Awaitable[T]]], None]:
    """Register a tool, whose docstring the model reads. Hosts may run one that does not act without asking."""

    def register(function: Callable[P, Awaitable[T]]) -> None:
        @wraps(function)
        async def explaining(*arguments: P.args, **keywords: P.kwargs) -> T:
            try:
                return await function(*arguments, **keywords)
            except PointatError as error:  # The SDK hides the message of any error but its own.
                raise ToolError(str(error)) from error

        hints = ToolAnnotations(read_only_hint=not acts, destructive_hint=acts, open_world_hint=acts)
        server.add_tool(explaining, description=getdoc(function), annotations=hints)

    return register
