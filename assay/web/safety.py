"""What every request must pass before it reaches a page or the API, and what every response carries."""

from typing import Annotated

from fastapi import APIRouter, Form, HTTPException, Request, Response
from fastapi.responses import HTMLResponse, JSONResponse, PlainTextResponse, RedirectResponse
from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from assay.web.access import TOKEN_VARIABLE, Access
from assay.web.refusals import is_api, refusal
from assay.web.templating import TEMPLATES

MOST_BYTES = 1 << 20
_TOO_LARGE = f"a request may hold {MOST_BYTES:,} bytes at most"
_SIGN_IN = "/sign-in"
_CHALLENGE = {"WWW-Authenticate": "Bearer"}
_HEADERS = {
    # Plotly styles its charts inline.
    "Content-Security-Policy": "default-src 'self'; script-src 'self'; style-src 'self' 'unsafe-inline'; "
    "img-src 'self' data:; object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
    "Cross-Origin-Resource-Policy": "same-origin",
    # With `no-referrer`, a browser would send `Origin: null` with the workbench's own forms.
    "Referrer-Policy": "same-origin",
}

router = APIRouter()


class Safety:
    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app, self._access = app, access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        received = 0

        async def limited() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > MOST_BYTES:
                raise HTTPException(413, _TOO_LARGE)
            return message

        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.setdefault("Cache-Control", "private, no-cache")
                # Appended, so that a route's own policy can only narrow this one.
                for name, value in _HEADERS.items():
                    if name == "Content-Security-Policy" or name not in headers:
                        headers.append(name, value)
            await send(message)

        return await (self._refusal(Request(scope)) or self._app)(scope, limited, with_headers)

    def _refusal(self, request: Request) -> Response | None:
        if stranger := self._stranger(request):
            # Not a page, whose links would be built on that name.
            return JSONResponse({"detail": stranger}, 400) if is_api(request) else PlainTextResponse(stranger, 400)
        if not _is_from_here(request):
            return refusal(request, 403, "this request did not come from the workbench's own pages")
        if not self._is_admitted(request):
            if is_api(request):
                return JSONResponse({"detail": "send the token as `Authorization: Bearer TOKEN`"}, 401, _CHALLENGE)
            asked = f"{request.url.path}?{request.url.remove_query_params('token').query}".rstrip("?")
            return _sign_in_page(asked if request.method == "GET" else "/")
        length = request.headers.get("content-length", "")
        return refusal(request, 413, _TOO_LARGE) if length.isdecimal() and float(length) > MOST_BYTES else None

    def _stranger(self, request: Request) -> str | None:
        if not self._access.answers_to(request.headers.get("host", "")):
            return "Assay does not answer to this name. If it is yours, start it with `assay up --allow-host NAME`"
        if not self._access.token and any(name in request.headers for name in ("forwarded", "x-forwarded-for")):
            return f"Assay answers through a proxy only if it has a token. Set {TOKEN_VARIABLE}, and start it again"
        return None

    def _is_admitted(self, request: Request) -> bool:
        access, path = self._access, request.scope["path"]
        if not access.token or path == _SIGN_IN or path.startswith("/static/"):
            return True
        scheme, _, offered = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer":
            return access.is_token(offered)
        return access.is_cookie(request.cookies.get(access.cookie_name, ""))


def _is_from_here(request: Request) -> bool:
    """Another site may link to a page, and do nothing else."""
    headers = request.headers
    elsewhere = headers.get("sec-fetch-site") in ("cross-site", "same-site")
    if request.method in ("GET", "HEAD"):
        return not elsewhere or headers.get("sec-fetch-dest") == "document"
    if "origin" in headers:
        # Either scheme, since a proxy may have ended TLS.
        return headers["origin"].lower() in (f"{scheme}://{headers['host'].lower()}" for scheme in ("http", "https"))
    # A browser always names the origin of a write, so this is a program.
    return is_api(request) and not elsewhere


def _sign_in_page(then: str, *, wrong: bool = False) -> Response:
    return HTMLResponse(TEMPLATES.get_template("sign_in.html").render(then=then, wrong=wrong), 401, _CHALLENGE)


@router.post(_SIGN_IN)
def sign_in(request: Request, token: Annotated[str, Form()] = "", then: Annotated[str, Form()] = "/") -> Response:
    access: Access = request.app.state.access
    if not access.is_token(token):
        return _sign_in_page(then, wrong=True)
    # Two slashes would lead to another site.
    response = RedirectResponse("/" + then.lstrip("/"), 303)
    over_tls = request.headers["origin"].startswith("https:")
    # Lax, so that a colleague's link opens. Writes are checked by their origin.
    response.set_cookie(access.cookie_name, access.cookie, httponly=True, samesite="lax", secure=over_tls)
    return response
