"""Past games, for the owner alone: the audit's report and the replay page."""

from collections.abc import Callable
from pathlib import Path

import trio
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, PlainTextResponse, Response
from starlette.routing import Route

from p2puno.errors import Problem
from p2puno.i18n import _, language
from p2puno.ui.web.feed import language_of


def past_routes(transcript: Callable[[str], Path | None]) -> list[Route]:
    # Each checks every proof of a match, and must leave a core for the table.
    one_at_a_time = trio.CapacityLimiter(1)

    def route(name: str, answer: Callable[[Path], Response]) -> Route:
        async def endpoint(request: Request) -> Response:
            with language(language_of(request, request.scope["window"].screen)):
                path = transcript(request.path_params["id"])
                if path is None:
                    return PlainTextResponse(_("That match has no transcript on this machine."), 404)
                try:
                    return await trio.to_thread.run_sync(
                        answer, path, abandon_on_cancel=True, limiter=one_at_a_time
                    )
                except Problem as problem:
                    return PlainTextResponse(str(problem), 422)

        return Route(f"/{{token}}/{name}/{{id}}", endpoint)

    return [route("audit", _report), route("replay", _replay)]


def _report(path: Path) -> Response:
    from p2puno.audit import audit_file
    from p2puno.audit.report import report_sections

    report = audit_file(path)
    return JSONResponse({"verdict": report.verdict, "sections": report_sections(report), "path": str(path)})


def _replay(path: Path) -> Response:
    from p2puno.audit.replay import replay_page, replay_policy

    page = replay_page(path)
    return HTMLResponse(page, headers={"content-security-policy": replay_policy(page)})
