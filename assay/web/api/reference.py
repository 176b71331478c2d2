"""The OpenAPI spec as a page, which needs no script."""

import json
import re
from collections.abc import Container
from typing import Any

from fastapi import Request, Response

from assay.web.api.parameters import Asked
from assay.web.api.shapes import Cited, Listing
from assay.web.visits import Links

Schema = dict[str, Any]
_BOUNDS = {"minimum": "from {:,.15g}", "maximum": "to {:,.15g}"}


def page(request: Request) -> Response:
    spec = request.app.openapi()
    schemas = spec["components"]["schemas"]
    routes: list[Schema] = []
    shown: dict[str, None] = {}

    def fields(name: str, without: Container[str] = ()) -> list[Schema]:
        """Notes the schemas that they name, which are shown too."""
        properties = {field: each for field, each in schemas[name]["properties"].items() if field not in without}
        shown.update(dict.fromkeys(re.findall(r'"#/components/schemas/([^"]+)"', json.dumps(properties))))
        return [_field(field, each) for field, each in properties.items()]

    for path, methods in spec["paths"].items():
        route = methods["get"]
        listing = _name(route["responses"]["200"]["content"]["application/json"]["schema"])
        row = _name(schemas[listing]["properties"]["rows"]["items"])
        given = [_field(each["name"], each | each["schema"], each["required"]) for each in route["parameters"]]
        shared = [each for each in given if each["name"] in Asked.model_fields]
        tables = {
            "Parameters": [each for each in given if each not in shared],
            "Each row": fields(row, Cited.model_fields),
            "Beside the rows": fields(listing, Listing.model_fields),
        }
        routes.append(route | {"path": f"/api{path}", "tables": tables})
    common = {
        "Parameters": shared,
        "The envelope": [_field(name, schemas[listing]["properties"][name]) for name in Listing.model_fields],
        "Each row": fields(row, schemas[row]["properties"].keys() - Cited.model_fields.keys()),
    }
    common["The envelope"][0]["type"] = "list of rows"
    parts: dict[str, Schema] = {}
    while names := [name for name in shown if name not in parts]:
        parts |= {name: schemas[name] | {"fields": fields(name)} for name in names}
    return Links(request).render("api/reference.html", spec=spec, routes=routes, common=common, shapes=parts)


def _name(schema: Schema) -> str:
    return str(schema["$ref"].rpartition("/")[2])


def _field(name: str, schema: Schema, required: bool = False) -> Schema:
    default = schema.get("default")
    remark = "required" if required else "" if default in (None, [], False) else f"by default {default}"
    return {"name": name, "type": _type(schema), "remark": remark, "description": schema.get("description", "")}


def _type(schema: Schema) -> str:
    if "$ref" in schema:
        return _name(schema)
    if "anyOf" in schema:
        return " or ".join(map(_type, schema["anyOf"]))
    if choices := schema.get("enum") or ("const" in schema and [schema["const"]]):
        return " | ".join(map(str, choices))
    if "items" in schema:
        return f"list of {_type(schema['items'])}"
    if isinstance(values := schema.get("additionalProperties"), dict):
        return f"map of {_type(values)}"
    bounds = [words.format(schema[bound]) for bound, words in _BOUNDS.items() if bound in schema]
    return " ".join([schema.get("format") or schema["type"], *bounds])
