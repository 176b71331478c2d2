"""What was once public stays. `make surface` adds to the listing, and only an edit by hand takes from it."""

import inspect
import os
import re
from pathlib import Path

import anyio
import typer
from fixtures import sql
from mcp import Client
from pydantic import BaseModel

import assay
from assay.cli import app
from assay.model.settings import Settings
from assay.platform import DBT_PROJECT
from assay.research import reader
from assay.research.screen import Screen
from assay.web.mcp import server

LISTING = Path(__file__).with_name("surface.txt")
# Where a method's further keywords go. Those that its docstring names are public.
PASSED_ON = {name: [getattr(reader, name)] for name in ("changes", "findings", "catalysts", "compare")}
PASSED_ON |= {"estimate": [reader.estimates], "graph": [reader.graph.neighbours]}
PASSED_ON["screen"] = [reader.screen, Screen.chosen]


def commands(command, name="assay"):
    flags = {flag for each in command.params for flag in (*each.opts, *each.secondary_opts) if flag.startswith("-")}
    yield name, flags
    for word, subcommand in getattr(command, "commands", {}).items():
        yield from commands(subcommand, f"{name} {word}")


def arguments(*functions):
    every = (each for function in functions for each in inspect.signature(function).parameters.values())
    return {each.name for each in every if each.kind != each.VAR_KEYWORD} - {"self"}


def python():
    yield "python assay", assay.__all__
    yield "python open", arguments(assay.open)
    for name, member in vars(assay.Reader).items():
        if not name.startswith("_"):
            documented = set(re.findall(r"`([a-z_]+)`", member.__doc__ or ""))
            passed_on = documented & arguments(*PASSED_ON.get(name, []))
            yield f"python Reader.{name}", arguments(getattr(member, "fget", member)) | passed_on


def settings(model, name="settings"):
    yield name, model.model_fields
    for key, field in model.model_fields.items():
        for kind in (field.annotation, *getattr(field.annotation, "__args__", ())):
            if isinstance(kind, type) and issubclass(kind, BaseModel):
                yield from settings(kind, f"{name}.{key}")


def views(home):
    query = "SELECT table_name, list(column_name) AS names FROM information_schema.columns WHERE table_schema = 'gold'"
    return ((f"gold.{row['table_name']}", row["names"]) for row in sql(home, f"{query} GROUP BY 1"))


def routes(client):
    for path, route in client.get("/api/openapi.json").json()["paths"].items():
        yield f"route /api{path}", [each["name"] for each in route["get"]["parameters"]]


async def tools(home):
    async with Client(server(home, DBT_PROJECT / "models")) as client:
        return [(f"tool {tool.name}", tool.input_schema["properties"]) for tool in (await client.list_tools()).tools]


def test_nothing_public_has_disappeared(empty_home, browse):
    present = dict([*commands(typer.main.get_command(app)), *python(), *settings(Settings), *views(empty_home)])
    present |= dict([*routes(browse(empty_home)), *anyio.run(tools, empty_home)])
    listed = dict(line.split(":") for line in LISTING.read_text().splitlines())

    gone = [name for name in listed if name not in present]
    gone += [
        f"{name}: {part}" for name in present for part in listed.get(name, "").split() if part not in present[name]
    ]
    assert gone == []
    if os.environ.get("ASSAY_WRITE_SURFACE"):
        LISTING.write_text("".join(" ".join([f"{name}:", *sorted(present[name])]) + "\n" for name in sorted(present)))
