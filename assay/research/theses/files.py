"""A thesis's file. Assay writes to one only when a command says so, and then a person's comments stay."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from textwrap import fill, indent
from typing import Any

import tomlkit
from pydantic import ValidationError

from assay.model.conditions import EXAMPLES
from assay.model.errors import AssayError
from assay.model.theses import Thesis, slug
from assay.parsers.content import Content, one_line
from assay.store.home import Home, write_file
from assay.store.intake import is_litter

_LARGEST = 2**20
_PREAMBLE = "".join(
    f"# {line}".rstrip() + "\n"
    for line in [
        "Edit this file freely. `assay thesis save` keeps a version of it, and so does each refresh.",
        "A claim has a text, a confidence from 0 to 1, and conditions that must all hold, such as:",
        *(f"    {example}" for example in EXAMPLES),
        "Evidence goes under [[claims.for]] or [[claims.against]]: a locator with a quote, a finding, or a measure.",
        "Once you have weighed a claim's flags, set its reviewed_on to that day.",
    ]
)


def listed(home: Home) -> dict[str, list[Path]]:
    """The files in the folder, by the name of their thesis. One whose name makes none is listed under its own."""
    found: dict[str, list[Path]] = {}
    for path in sorted(home.theses.glob("*.[tT][oO][mM][lL]")):
        if not is_litter(path.name):
            try:
                found.setdefault(slug(path.stem), []).append(path)
            except ValueError:
                found[path.name] = [path]
    return found


def path_of(home: Home, name: str) -> Path:
    path, *others = listed(home).get(name, [home.theses / f"{name}.toml"])
    if others:
        raise AssayError(f"{path}: {others[0].name} names the thesis {name} too. Rename one")
    return path


def owner(path: Path) -> str:
    try:
        return path.owner()
    except KeyError:
        return f"user {path.stat().st_uid}"


def read(path: Path) -> Thesis:
    try:
        if not path.is_file() or path.stat().st_size > _LARGEST:
            raise ValueError("a thesis is a file of at most 1 MB")
        return _parsed(_text(path), path)
    except OSError as error:
        raise AssayError(f"{path}: it cannot be read: {error.strerror}") from None
    except tomllib.TOMLDecodeError as error:
        raise AssayError(f"{path}: it is not TOML: {error}. Quote text, and write dates like 2027-03-31") from None
    except (ValueError, RecursionError) as error:
        raise AssayError(f"{path}: {complaint(error)}") from None


def faults(home: Home) -> Iterator[str]:
    for name in listed(home):
        try:
            read(path_of(home, name))
        except AssayError as error:
            yield str(error)


def _parsed(text: str, path: Path) -> Thesis:
    stated = tomllib.loads(text)
    # An editor that is cut off while it saves leaves nothing, which must not pass for dropping every claim.
    if not stated:
        raise ValueError("it is empty")
    if "name" in stated:
        raise ValueError("a thesis takes its name from its file. Write `title` for `name`")
    return Thesis.model_validate(stated | {"name": path.stem})


def complaint(error: Exception) -> str:
    """The first fault, and where it is: `claims 2, for 1, period: ...`."""
    if not isinstance(error, ValidationError):
        return str(error)
    first = min(error.errors(), key=lambda fault: fault["type"] != "extra_forbidden")
    place = "".join(f" {part + 1}" if isinstance(part, int) else f", {part}" for part in first["loc"])[2:]
    cause = "there is no such key" if first["type"] == "extra_forbidden" else first["msg"].removeprefix("Value error, ")
    return f"{place}: {cause}" if place else cause


def write(home: Home, thesis: Thesis, remarks: dict[str, str] | None = None) -> Path:
    """A finding's id tells a reader nothing, so any of the `remarks` on one goes above it as a comment."""
    path, stated = path_of(home, thesis.name), _stated(thesis)
    if path.exists():
        document = tomlkit.parse(_text(path))
        _revise(document, _stated(read(path)), stated)
        text = re.sub(r"(?m)^([^#\n].*\n)(?=\[\[\w+(?:\.\w+)?\]\]$)", r"\1\n", tomlkit.dumps(document))
    else:
        text = f"{_PREAMBLE}\n{tomlkit.dumps(stated)}"
    for finding, remark in (remarks or {}).items():
        line, comment = f'finding = "{finding}"\n', indent(fill(one_line(remark), 110), "# ")
        text = text.replace(f"]]\n{line}", f"]]\n{comment}\n{line}")
    with suppress(ValueError):
        if _parsed(text, path) == thesis:
            write_file(path.resolve(), text.encode())
            return path
    raise AssayError(f"{path}: its layout cannot take this change. Make it by hand")


def _revise(table: Any, old: dict[str, Any], new: dict[str, Any]) -> None:
    """Touch only what differs."""
    spelled = {key.lower().replace("-", "_").replace(" ", "_"): key for key in table}
    for name in old | new:
        key, before, after = spelled.get(name, name), old.get(name), new.get(name)
        if before == after:
            continue
        if after is None:
            table.pop(key, None)
        elif isinstance(table.get(key), tomlkit.items.AoT) and len(after) >= len(before or ()):
            for row, was, now in zip(table[key], before or (), after, strict=False):
                _revise(row, was, now)
            for added in after[len(before or ()) :]:
                table[key].append(added)
        else:
            table[key] = after


def _stated(thesis: Thesis) -> dict[str, Any]:
    def listing(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: listing(item) for key, item in value.items()}
        return list(map(listing, value)) if isinstance(value, tuple) else value

    return dict(listing(thesis.model_dump(exclude_defaults=True, exclude={"name"}))) or {"retired": False}


def _text(path: Path) -> str:
    return Content(path.read_bytes() or b"\n").text.removeprefix("\ufeff")  # No bytes would be logged as undecodable.
