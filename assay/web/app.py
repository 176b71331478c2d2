"""The web application."""

from importlib.resources import files

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from assay.model.errors import AssayError, Unverified
from assay.store.home import Home
from assay.web import api
from assay.web.pages import changes, company, drugs, governance, labels, questions, screen, sources, work
from assay.web.snapshots import Snapshots
from assay.web.visits import Links

_PARTS = (screen, company, sources, changes, labels, drugs, questions, work, governance)


def application(home: Home, dagster_url: str | None = None) -> FastAPI:
    app = FastAPI(openapi_url=None)
    app.state.snapshots, app.state.dagster_url = Snapshots(home), dagster_url
    for part in _PARTS:
        app.include_router(part.router)
    app.add_api_route("/static/plotly.js", _plotly)
    app.mount("/static", StaticFiles(packages=[(__package__, "static")]))
    app.mount("/api", api.application(app.state.snapshots))
    for refusal in (AssayError, HTTPException, RequestValidationError):
        app.add_exception_handler(refusal, _refused)
    return app


def _plotly() -> FileResponse:
    """From the installed package, so that no page asks another host for anything."""
    return FileResponse(
        str(files("plotly") / "package_data" / "plotly.min.js"), headers={"Cache-Control": "max-age=86400"}
    )


def _refused(request: Request, error: Exception) -> Response:
    status, reason = 409 if isinstance(error, Unverified) else 404, str(error)
    if isinstance(error, HTTPException):
        status, reason = error.status_code, error.detail
    elif isinstance(error, RequestValidationError):
        status, reason = 422, "; ".join(f"{fault['loc'][-1]}: {fault['msg']}" for fault in error.errors())
    return Links(request).render("refused.html", status, reason=reason)
