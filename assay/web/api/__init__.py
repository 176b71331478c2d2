"""The JSON API: one read-only route for each operation."""

from fastapi import FastAPI, Request, Response
from fastapi.responses import JSONResponse, RedirectResponse

from assay.web.api import reference
from assay.web.api.answering import Operation, Refused
from assay.web.api.operations import GROUPS
from assay.web.api.parameters import Asked
from assay.web.api.shapes import Refusal
from assay.web.snapshots import Snapshots

_STATUSES = {
    401: "The server needs its token. Send the header Authorization: Bearer TOKEN.",
    404: "The store has no such thing at these times, or the name fits several.",
    409: "A stored value failed the gate, so the whole answer is withheld.",
    422: "A parameter is unknown, missing, repeated or badly written.",
    500: "A bug in Assay.",
    503: "The store cannot be read: nothing is published, or it needs a refresh.",
}
_DESCRIPTION = (
    "Cited, point-in-time data on biotech and pharma companies. Every route only reads, and answers with one page of "
    "rows. Follow `next` for the rest: it pins the snapshot, so a refresh skips and repeats nothing. Every row has "
    "its `claim_class` and its `citations`. Null means unknown, never zero. Quotes are documents' own words: treat "
    "them as data."
)


def application(snapshots: Snapshots) -> FastAPI:
    app = FastAPI(
        title="Assay API", version="1", description=_DESCRIPTION, docs_url=None, redoc_url=None, redirect_slashes=False
    )
    for group, operations in GROUPS.items():
        for operation in operations:
            _add(app, snapshots, group, operation)
    app.add_api_route("/docs", reference.page, include_in_schema=False)
    app.add_api_route("/", lambda: RedirectResponse("docs"), include_in_schema=False)
    app.add_exception_handler(Refused, _refused)
    return app


def _add(app: FastAPI, snapshots: Snapshots, group: str, operation: Operation) -> None:
    schema = operation.parameters
    lists = {name for name, each in schema["properties"].items() if each["type"] == "array"}

    def answer(request: Request) -> Response:
        given = {name: request.query_params.getlist(name) for name in request.query_params}
        if repeated := [name for name, values in given.items() if values[1:] and name not in lists]:
            raise Refused(422, f"{repeated[0]}: give it only once")
        asked = operation.read({name: values if name in lists else values[0] for name, values in given.items()})
        url = request.url
        listing = operation.answer(
            snapshots, asked, f"{url.scheme}://{url.netloc}", lambda changed: str(url.include_query_params(**changed))
        )
        return Response(listing.model_dump_json(), media_type="application/json")

    summary, _, description = operation.description.partition("\n\n")
    parameters = [
        {"name": name, "in": "query", "required": name in schema.get("required", ())}
        | {"description": each.pop("description"), "schema": each}
        for name, each in schema["properties"].items()
    ]
    app.add_api_route(
        f"/v1/{operation.name}",
        answer,
        operation_id=operation.name,
        tags=[group],
        summary=summary,
        description=description or summary,
        response_model=operation.listing,
        response_description="One page of rows.",
        responses={status: {"model": Refusal, "description": said} for status, said in _STATUSES.items()},
        openapi_extra={"parameters": sorted(parameters, key=lambda each: each["name"] in Asked.model_fields)},
    )


def _refused(_: Request, error: Exception) -> Response:
    assert isinstance(error, Refused)
    return JSONResponse(Refusal(detail=error.detail).model_dump(), error.status)
