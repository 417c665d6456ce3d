"""Putting a safeguard's question to the person, through the host. The model has no way to answer it."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from mcp.server.mcpserver import Context
from mcp.types import ElicitRequest, ElicitRequestFormParams, ElicitResult, InputRequiredResult
from pydantic import BaseModel, Field

from pointat.automation.safeguards import Request
from pointat.automation.screen import Screen
from pointat.core.errors import Refused
from pointat.servers.mcp.live import LiveScreen

# From this revision a server cannot ask in mid-call. It returns its question, and the call comes again with the answer.
_ASKS_BY_RETURNING = "2026-07-28"
_KEY = "approval"


class Approval(BaseModel):
    allow: bool = Field(False, title="Allow this action")


class _Unasked(Exception):
    """Stops an action that needs a word from the person, before anything is sent."""


async def with_approval(
    live: LiveScreen, context: Context[Any, Any], action: Callable[[Screen], None]
) -> InputRequiredResult | None:
    """Do one action. If it must be approved, it is tried afresh after the answer, and must raise the same question."""
    approved = context.request_state  # The SDK seals this, so it can only be a question that was asked here.
    if approved is not None:
        _check_answer((context.input_responses or {}).get(_KEY), approved)
    try:
        await live.run(lambda: action(_guarded(live.screen, approved)))
    except _Unasked as unasked:
        question = str(unasked)
    else:
        return None
    if not _can_ask(context):
        raise Refused(
            f"this needs the user's approval, and this host cannot ask for it, so leave it to them. {question}"
        )
    form = ElicitRequestFormParams(message=question, requested_schema=Approval.model_json_schema())
    if (context.protocol_version or "") >= _ASKS_BY_RETURNING:
        return InputRequiredResult(input_requests={_KEY: ElicitRequest(params=form)}, request_state=question)
    _check_answer(await context.session.elicit_form(question, form.requested_schema, context.request_id), question)
    await live.run(lambda: action(_guarded(live.screen, question)))
    return None


def _guarded(screen: Screen, approved: str | None) -> Screen:
    def approve(request: Request) -> bool:
        if approved is None:
            raise _Unasked(_question(request))
        if _question(request) != approved:
            raise Refused(f"refused to {request.description}: the screen changed while it waited for approval")
        return True

    if screen.safeguards is None or screen.safeguards.approve is not None:
        return screen
    return screen.guarded(replace(screen.safeguards, approve=approve))


def _question(request: Request) -> str:
    element = request.element
    found = f' It would land on the {element.role} "{element.text}" at {tuple(element.box.center)}.' if element else ""
    return f"Asked to {request}.{found}"


def _can_ask(context: Context[Any, Any]) -> bool:
    elicitation = context.client_capabilities.elicitation if context.client_capabilities else None
    return elicitation is not None and (elicitation.form is not None or elicitation.url is None)


def _check_answer(answer: object, question: str) -> None:
    if not (
        isinstance(answer, ElicitResult) and answer.action == "accept" and (answer.content or {}).get("allow") is True
    ):
        raise Refused(f"the user did not approve this, so do not try another way. {question}")
