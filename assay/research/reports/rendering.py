"""A report in each of its forms. The templates choose and arrange its statements, and add no claim."""

import json
from collections.abc import Iterable
from functools import cache
from typing import Any, NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

from assay.model.briefs import Section
from assay.model.locator import ClaimClass
from assay.model.reports import Form, Report
from assay.model.sentences import Citation, Quantity, Statement
from assay.research import markdown

FILES: dict[Form, str] = {
    "note": "note.md",
    "memo": "memo.md",
    "dispatch": "dispatch.md",
    "html": "dashboard.html",
    "infographic": "infographic.json",
}
_CLASSES: dict[ClaimClass, str] = {
    "verified": "read again on its page",
    "derived": "computed from verified values",
    "background": "from a dataset, or worded by a model",
    "assumption": "rests on a stated assumption, or is an opinion",
    "synthetic": "fictional",
}


class Note(NamedTuple):
    """A cited page, with all of its words that the report relies on."""

    number: int
    citation: Citation
    quotes: dict[str, None]


class Notes:
    """Numbers each page as it is first cited, so that a short form lists only its own."""

    def __init__(self) -> None:
        self.listed: dict[str, Note] = {}
        self.classes: set[ClaimClass] = set()

    def of(self, statement: Statement) -> list[Note]:
        self.classes.add(statement.claim_class)
        for citation in statement.citations:
            note = self.listed.setdefault(citation.locator, Note(len(self.listed) + 1, citation, {}))
            note.quotes.update(dict.fromkeys(filter(None, [citation.quote])))
        return sorted((self.listed[locator] for locator in statement.locators), key=lambda note: note.number)

    @property
    def legend(self) -> dict[ClaimClass, str]:
        return {name: meaning for name, meaning in _CLASSES.items() if name in self.classes}


def render(report: Report, form: Form) -> str:
    if form == "infographic":
        return json.dumps(_infographic(report), indent=2, default=str) + "\n"
    return _templates(form == "html").get_template(FILES[form]).render(report=report, brief=report.brief, notes=Notes())


@cache
def _templates(is_html: bool) -> Environment:
    templates = Environment(
        loader=PackageLoader(__package__),
        autoescape=is_html,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters |= {"md": markdown.escaped, "link": markdown.link, "web": markdown.web_address}
    templates.filters |= {"bars": bars, "workings": _workings, "excerpts": excerpts, "sentence": _as_sentence}
    return templates


def _as_sentence(note: str) -> str:
    return f"{note[:1].upper()}{note[1:]}{'' if note.endswith('.') else '.'}"


def excerpts(statement: Statement) -> list[str]:
    """The words that it rests on, where it does not itself give them. A table's row is no reading matter."""
    quotes = (" ".join(source.quote.split()) for source in statement.sources[:1] if source.quote)
    is_given = "“" in statement.text and not statement.model
    return [quote for quote in quotes if not (is_given or quote.startswith("|") or quote.rstrip(".") in statement.text)]


def _workings(statements: Iterable[Statement]) -> list[Quantity]:
    """Each computed or assumed number, once, after those that it is computed from."""
    parts = (part for said in statements for each in said.quantities for part in reversed(list(each.parts())))
    return list({(part.name, part.value): part for part in parts if part.formula or part.reason}.values())


def bars(section: Section) -> list[tuple[Statement, float, float]]:
    """Each statement with the top and the height of its bar, in percent of a chart that includes zero."""
    values = [said.quantities[0].value for said in section.statements]
    high, low = max(0, *values), min(0, *values)
    scale = 100 / ((high - low) or 1)
    placed = zip(section.statements, values, strict=True)
    return [(said, round((high - max(0, value)) * scale, 2), round(abs(value) * scale, 2)) for said, value in placed]


def _infographic(report: Report) -> dict[str, Any]:
    notes = Notes()

    def item(said: Statement) -> dict[str, Any]:
        numbers = [{"name": q.name, "value": q.value, "unit": q.unit, "display": str(q)} for q in said.quantities]
        shown = said.model_dump(include={"label", "text", "claim_class", "nature", "model"})
        return shown | {"numbers": numbers, "sources": [note.number for note in notes.of(said)]}

    panels = [
        {"heading": each.heading, "layout": each.layout, "items": list(map(item, each.statements)), "notes": each.notes}
        for each in report.brief.sections
    ]
    sources = [
        {"number": number, **citation.model_dump(exclude={"quote"}), "quotes": list(quotes)}
        for number, citation, quotes in notes.listed.values()
    ]
    head = report.model_dump(mode="json", include={"report_id", "status", "decision"})
    head |= report.brief.model_dump(mode="json", exclude={"sections"})
    return head | {"panels": panels, "sources": sources, "claim_classes": notes.legend}
