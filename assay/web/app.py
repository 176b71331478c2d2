"""The web application."""

from importlib.resources import files

from fastapi import FastAPI, Request
from fastapi.responses import FileResponse, PlainTextResponse
from fastapi.staticfiles import StaticFiles
from starlette.middleware.gzip import GZipMiddleware
from starlette.routing import Mount, Route, Router
from starlette.types import ASGIApp

from assay.store.home import Home
from assay.web import api, safety
from assay.web.access import Access
from assay.web.pages import backtest, changes, company, drugs, governance, labels, questions, screen, sources, work
from assay.web.refusals import explain_failures
from assay.web.snapshots import Snapshots

_PARTS = (screen, backtest, company, sources, changes, labels, drugs, questions, work, governance, safety)


class _Workbench(FastAPI):
    def build_middleware_stack(self) -> ASGIApp:
        """`add_middleware` would leave the page for a bug outside, without its headers."""
        return safety.Safety(super().build_middleware_stack(), self.state.access)


def application(home: Home, dagster_url: str | None = None, access: Access | None = None) -> FastAPI:
    app = _Workbench(openapi_url=None)
    app.state.snapshots, app.state.dagster_url, app.state.access = Snapshots(home), dagster_url, access or Access()
    for part in _PARTS:
        app.include_router(part.router)
    app.add_api_route("/alive", _alive)
    static = Router([Route("/plotly.js", _plotly), Mount("/", StaticFiles(packages=[(__package__, "static")]))])
    app.mount("/static", GZipMiddleware(static, compresslevel=4))
    app.mount("/api", json_api := api.application(app.state.snapshots))
    for each in (app, json_api):
        explain_failures(each)
    return app


def _alive() -> PlainTextResponse:
    return PlainTextResponse("ok")


def _plotly(_: Request) -> FileResponse:
    """From the installed package, so that no page asks another host for anything."""
    return FileResponse(
        str(files("plotly") / "package_data" / "plotly.min.js"), headers={"Cache-Control": "max-age=86400"}
    )
