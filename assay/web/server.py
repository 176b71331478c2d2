"""The socket and the HTTP server."""

import socket

import uvicorn
from starlette.types import ASGIApp

from assay.model.errors import AssayError


def listen(host: str, port: int) -> socket.socket:
    """Port 0 is any that is free."""
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, TypeError) as error:  # A name that cannot be encoded is a TypeError.
        raise AssayError(f"cannot listen on port {port} of {host}: {str(error).split(' (while')[0]}") from None
    # asyncio leaves this off for a socket made this way, and then each small response waits 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def address(listener: socket.socket) -> str:
    host, port, *_ = listener.getsockname()
    host = socket.gethostname() if host in ("0.0.0.0", "::") else host
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def server(app: ASGIApp) -> uvicorn.Server:
    """It logs no request, since a URL says what a fund is looking at. h11 limits the size of a request's head."""
    return uvicorn.Server(
        uvicorn.Config(
            app,
            http="h11",
            ws="none",
            log_level="warning",
            access_log=False,
            server_header=False,
            timeout_graceful_shutdown=5,
        )
    )
