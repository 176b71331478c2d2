"""From a proposed result to a reported one. The model points at a number, and code reads what that measures."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from assay.evidence import endpoints, indications
from assay.evidence.endpoints import Mention
from assay.model.extraction import Measurement, SaidFigure, SaidResult
from assay.model.identifiers import surrogate
from assay.model.locator import row_cells
from assay.model.results import Genre
from assay.signals.proposals.source import Excerpt, Reading, Refused, Source, spans
from assay.signals.results import cuts, groups, reports, wording
from assay.signals.results.profiles import Naming, Profile
from assay.signals.results.statements import Measured, Statement, as_number, measured, statements

_NUMBER = re.compile(r"(?<![\w.])[-−–]?\d+(?:[.·]\d+)?")
_UNIT_OF_CELLS = re.compile(r"[,(] ?(%|months|mo\b|weeks|days|kg\b)")
_HEAD = 1500


class Results:
    def __init__(self, source: Source, profiles: dict[str, Profile], naming: Callable[[], Naming]) -> None:
        self._source, self._profiles, self._naming = source, profiles, naming

    def read(self, said: SaidResult, excerpt: Excerpt) -> Reading:
        page = self._source.page(excerpt.page_no)
        named = next(filter(None, map(self._naming().trials, (excerpt.text, page, self._source.text))), None)
        trial = self._trial(said.trial)
        if (named or set((self._source.document.nct_ids or "").split())) != {trial.nct_id}:
            raise Refused("neither the quote nor its page is about that one trial")
        endpoint, own = _endpoint(said.endpoint, trial)
        if not (number := _NUMBER.search(said.printed)):
            raise Refused("the number is not in the quote")
        pointed = [
            (text, replace(found, endpoint=own.get(found.endpoint, found.endpoint)))
            for text in _wordings(excerpt)
            for found in statements(text, own, loosely=True)
            if abs(found.estimate) == abs(as_number(number[0]))
        ]
        if not pointed:
            is_there = any(each.lstrip("-−–") == number[0].lstrip("-−–") for each in _NUMBER.findall(excerpt.text))
            raise Refused("the quote gives that number as no result" if is_there else "the number is not in the quote")
        if not (pointed := [(text, found) for text, found in pointed if found.endpoint == endpoint.name]):
            raise Refused("the quote gives that number for another endpoint")
        if not all(spans(name, excerpt.text) for name in (said.arm, said.cohort) if name):
            raise Refused("its arm or its cohort is not in the quote")
        claimed = _group(said, trial)
        for text, found in pointed:
            group = groups.group(found.opening, found.about, trial, self._context(excerpt, trial), found.is_against)
            if group and group.arm == claimed.arm and _words(claimed.cohort) <= _words(group.cohort):
                printed = text[found.start : found.stop]
                return self._reading(trial, found, group, printed, excerpt.text, page)
        raise Refused("the quote gives that number for another arm or cohort")

    def pictured(self, said: SaidFigure, page_no: int) -> Reading:
        """No text bears it out, so a person must. Code only makes a row of it."""
        page = self._source.page(page_no)
        if not self._source.document.is_pdf:
            raise Refused("only a PDF has pictures of its pages")
        trial = self._trial(said.trial)
        endpoint, _ = _endpoint(said.endpoint, trial)
        timepoint = next((name for name, _ in endpoints.timepoints(f"at {said.timepoint}")), None)
        if said.timepoint and not timepoint:
            raise Refused("its timepoint is not written like `week 16`")
        hazard, value = wording.HAZARD.fullmatch(said.printed), wording.VALUE.fullmatch(said.printed)
        reading: Measured | None = None
        if hazard and endpoint.scale == "time":
            reading = "hazard ratio", None, as_number(hazard["number"]), None
        elif value and value["number"]:
            reading = measured(endpoint, value["number"], value["unit"], timepoint, f"change in {said.endpoint}")
        if not reading:
            raise Refused("its number and unit do not fit its endpoint")
        found = Statement(endpoint.name, *reading, 0, 0, "", "")
        return self._reading(trial, found, _group(said, trial), said.printed, "", page)

    def _trial(self, name: str) -> Profile:
        numbers = [each for each in self._naming().trials(f"{name} trial") if each.startswith("NCT")]
        if len(numbers) != 1:
            raise Refused("its trial has no NCT number in the document or the store")
        title = self._source.document.own_title or ""
        return self._profiles.get(numbers[0]) or reports.unregistered(numbers[0], title, self._source.text)

    def _context(self, excerpt: Excerpt, trial: Profile) -> set[str]:
        """The cohort that its title and its paragraph have turned to, whether or not the model names it."""
        context = groups.of_title(self._source.document.own_title or "", trial)
        for part, paragraph in self._source.parts(excerpt.page_no):
            if paragraph.position == excerpt.parts[0].position:
                context = groups.carried(part.text, trial, context)
                if part == excerpt.parts[0]:
                    break
        return context

    def _genre(self) -> Genre:
        """A company's slides and 8-Ks are its own telling, and rank with its releases."""
        document = self._source.document
        genre = reports.genre(document, self._source.text[:_HEAD]) if document.reports_results else None
        if not genre and (document.kind == "article" or not document.reports_results):
            raise Refused("a document of this form only retells results")
        return genre or "press release"

    def _reading(
        self, trial: Profile, found: Statement, group: groups.Group, printed: str, quote: str, page: str
    ) -> Reading:
        document = self._source.document
        published = document.valid_from.date()
        around = [quote, page] if self._naming().trials(page) <= {trial.nct_id} else [quote]
        around += [self._source.text] if self._naming().trials(self._source.text) <= {trial.nct_id} else []
        what = {
            "nct_id": trial.nct_id,
            **{name: getattr(found, name) for name in ("endpoint", "statistic", "timepoint")},
            **group._asdict(),
            "assessor": endpoints.assessor(quote),
        }
        fields = what | {
            "data_cut": _only([cuts.data_cuts(text, published) for text in around]),
            "follow_up_months": _only([cuts.follow_ups(text) for text in around]),
            "estimate": found.estimate,
            "unit": found.unit,
            "printed": printed,
            "source_kind": self._genre(),
        }
        shown = f"{found.estimate:g} {found.unit or ''}".replace(" percent", "%").strip()
        about = ", ".join(filter(None, [found.statistic, found.timepoint, *group]))
        row_id = surrogate("evidence", document.doc_id, "proposed", *map(str, what.values()))
        return Reading(row_id, f"{trial.nct_id} {found.endpoint} ({about}): {shown}", fields)


def _endpoint(name: str, trial: Profile) -> tuple[Mention, dict[str, str]]:
    """One on Assay's list, or else a measure that the trial registers, with the document's words for that."""
    if len(listed := endpoints.mentions(name)) == 1:
        return listed[0], {}
    words = _words(indications.plain(name))
    fitting = [own for own in trial.own_endpoints if len(words) > 1 and words <= _words(indications.plain(own))]
    if len(fitting) != 1:
        raise Refused("its endpoint is neither on Assay's list nor registered for the trial")
    return Mention(fitting[0], "own", 0, 0), {name: fitting[0]}


def _group(said: Measurement, trial: Profile) -> groups.Group:
    about = ", ".join([*([f"with {said.arm}"] * bool(said.arm)), *([f"in {said.cohort} patients"] * bool(said.cohort))])
    if not (group := groups.group("", about, trial, set(), False)):
        raise Refused("the trial has no such arm")
    return group


def _wordings(excerpt: Excerpt) -> Iterator[str]:
    """Each sentence, and each cell of a table as the sentence that its row's label and its column's heading make."""
    headings: list[str] = []
    for part in excerpt.parts:
        if not (cells := row_cells(part.text)):
            yield part.text
        elif not headings and not any(wording.VALUE.fullmatch(cell.partition(" (")[0]) for cell in cells):
            headings = cells
        elif len(headings) == len(cells) or len(cells) == 2:
            for heading, cell in zip(headings[1:] if len(headings) == len(cells) else [""], cells[1:], strict=True):
                whom, what = (cells[0], heading) if endpoints.mentions(heading) else (heading, cells[0])
                # Under "n (%)" the first number is a count.
                if unit := _UNIT_OF_CELLS.search(what):
                    share = re.fullmatch(r"[\d/]+ \(([\d.]+)%?\)", cell) if re.search(r"\b[nN]\b", what) else None
                    cell = re.sub(r"^([-−]?[\d.]+)(?= \(|$)", rf"\1 {unit[1]}", share[1] if share else cell)
                    what = re.sub(r",? [nN](?:/N)? ?$", "", what[: unit.start()].strip())
                yield f"{what} was {cell}{f' with {whom}' * bool(whom)}."


def _words(text: str | None) -> set[str]:
    return set((text or "").lower().split())


def _only(stated: list[list[Any]]) -> Any:
    """The one value in the narrowest text that has any."""
    values = set(next(filter(None, stated), []))
    return values.pop() if len(values) == 1 else None
