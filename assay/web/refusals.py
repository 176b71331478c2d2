"""What went wrong, with a fitting status: as a page, or as JSON under /api."""

from collections.abc import Mapping

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from assay.model.errors import AssayError, Outdated, Unverified
from assay.store.faults import FAILURES, is_full_disk
from assay.store.snapshot import Unpublished
from assay.web.visits import Links

_HEADINGS = {
    403: "Refused",
    404: "Nothing to show",
    409: "This cannot be shown as it stands",
    500: "Something went wrong",
    503: "The store cannot answer",
}


def explain_failures(app: FastAPI) -> None:
    # `Exception` stands for bugs, which are still logged.
    for failure in (*FAILURES, HTTPException, RequestValidationError, Exception):
        app.add_exception_handler(failure, _failed)


def is_api(request: Request) -> bool:
    return bool(request.scope["path"].split("/")[1:2] == ["api"])


def refusal(request: Request, status: int, reason: str, headers: Mapping[str, str] | None = None) -> Response:
    if is_api(request):
        return JSONResponse({"detail": reason}, status, headers)
    heading = _HEADINGS.get(status, "This request cannot be answered")
    page = Links(request).render("refused.html", status, heading=heading, reason=reason)
    page.headers.update(headers or {})
    return page


def _failed(request: Request, error: Exception) -> Response:
    match error:
        case HTTPException():
            return refusal(request, error.status_code, error.detail, error.headers)
        case RequestValidationError():
            return refusal(request, 422, "; ".join(f"{fault['loc'][-1]}: {fault['msg']}" for fault in error.errors()))
        case Unpublished() if not is_api(request):
            status = 200 if request.scope["path"] == "/" else 503
            return Links(request).render("unpublished.html", status, home=error.home.root)
    return refusal(request, *explained(error))


def explained(error: Exception) -> tuple[int, str]:
    """The status and the reason, for a page, a call of the API and a tool alike."""
    match error:
        case Unverified():
            return 409, str(error)
        case Unpublished() | Outdated():
            return 503, str(error)
        case AssayError():
            return 404, str(error)
    if isinstance(error, FAILURES):
        return 503, "the disk is full. Make room, and try again" if is_full_disk(error) else str(error)
    return 500, "this is a fault in Assay. The server's output has the details"
