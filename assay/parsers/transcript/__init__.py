"""The transcript of a call, whatever it came as. Each speaker's turn is a page."""

import re
from collections.abc import Iterator

from assay.model.errors import Unreadable
from assay.model.locator import Passage
from assay.model.metadata import Metadata
from assay.model.parsed import Transcript, Turn
from assay.parsers.content import Content, one_line, printable
from assay.parsers.draft import Draft, Parser, Source
from assay.parsers.transcript import names, provenance, roles
from assay.parsers.transcript.lines import lines_of
from assay.parsers.transcript.speeches import SPOKEN, Script, read_script
from assay.parsers.transcript.title import Title, read_title

VERSION = "1"

_CALL = re.compile(r"\b(?:call|transcript|webcast|conference|fireside|participants)\b", re.I)
_WRITTEN = re.compile(
    r"^(?:(?:subject|re|cc): |(?:\w+ ){0,2}(?:memo(?:randum)?|minutes|notes)\b|for immediate release)"
    r"|today (?:announced|reported)|/PRNewswire|\((?:business wire|globe newswire)\)",
    re.I | re.M,
)
_FEWEST_SPOKEN = 2
_SECTIONS = {"prepared_remarks": "Prepared Remarks:", "q_and_a": "Questions and Answers:"}


def read(draft: Draft, pages: list[str]) -> Draft | None:
    """The call, if that is what a document's pages hold. `draft` is the document as it would otherwise be read."""
    printed = "\n".join(pages)
    if len(SPOKEN.findall(printed)) < _FEWEST_SPOKEN:
        return None
    lines = lines_of(pages)
    company = read_title(lines[:40]).company or draft.metadata.company or ""
    script = read_script(lines, company.partition(" ")[0].rstrip(","))
    is_called_one = bool(re.search("CALL|TRANSCRIPT", draft.metadata.form or ""))
    if not _is_dialogue(script, is_called_one):
        script = Script(lines[:5])
        if not _is_monologue(lines, is_called_one):
            return None
    title = read_title(script.front, script.speeches[0].text if script.speeches else printed)
    call = _identified(draft, title)
    if script.speeches:
        roles.assign(script.speeches)
        _add_turns(call, script)
    else:
        _add_unspoken(call, pages)
    _describe(call, script, title, printed)
    return call


def _is_dialogue(script: Script, is_called_one: bool) -> bool:
    speeches, front = script.speeches, "\n".join(script.front)
    people = {speech.person.name for speech in speeches}
    said = sum(len(speech.text) for speech in speeches)
    if len(people) < 2 - is_called_one or said < len(front) / 2:
        return False
    if "Operator" in people:
        return said > len(front) or not _WRITTEN.search(front)
    addressed = sum(bool(SPOKEN.search(speech.text)) for speech in speeches)
    is_call = is_called_one or _CALL.search(f"{front} {speeches[0].text[:500]}") or speeches[0].in_questions
    return bool(is_call) and addressed >= min(_FEWEST_SPOKEN, len(speeches)) and not _WRITTEN.search(front)


def _is_monologue(lines: list[str], is_called_one: bool) -> bool:
    """Speech with nobody's name to it, as a machine takes it down."""
    text = "\n".join(lines)
    opens_a_call = SPOKEN.search(text[:600]) and re.search(r"(?:earnings|conference|results) call", text[:600], re.I)
    is_spoken = len({mark.lower() for mark in SPOKEN.findall(text)}) >= (2 if is_called_one else 4)
    return bool(is_called_one or opens_a_call) and is_spoken and not _WRITTEN.search(text[:1500])


def _identified(draft: Draft, title: Title) -> Draft:
    source, known = draft.source, draft.metadata
    held_on = title.held_on if title.held_on and title.held_on <= source.imported_on else None
    # A name in the title must not be joined to another company's ticker in the catalog.
    is_same = not known.subject or (title.ticker and title.ticker == known.ticker)
    whose = Metadata(company=title.company, ticker=title.ticker) if is_same else Metadata()
    # An exhibit is public when it is filed, which can be days after the call.
    stated = Metadata(form="CALL", published=None if draft.kind == "exhibit" else held_on).over(whose)
    call = Draft(source, "call")
    call.doc_id, call.title, call.metadata = (
        draft.doc_id,
        title.words,
        known.over(stated).over(Metadata(published=held_on)),
    )
    given = source.metadata.period if draft.kind != "exhibit" else None
    call.fiscal_period = given if given and given.startswith("Q") else title.quarter
    if draft.kind == "exhibit":
        # An 8-K's period is the day of its event.
        call.metadata = call.metadata.model_copy(update={"period": None})
    elif not call.fiscal_period and (end := known.period_end):
        call.fiscal_period = f"Q{(end.month + 2) // 3} {end.year}"
    if call.doc_id == source.file_id:
        call.identify()
    return call


def _add_turns(call: Draft, script: Script) -> None:
    _add_unspoken(call, ["\n".join(script.front)] if len(script.front) > 1 or call.title else [])
    first = len(call.passages) + 1
    for page_no, speech in enumerate(script.speeches, first):
        call.passages.append(Passage(f"p{page_no}", speech.person.name, speech.text))
        call.add(
            Turn,
            page_no=page_no,
            speaker=speech.person.name,
            role=speech.role,
            affiliation=speech.person.title,
            part="questions" if speech.in_questions else "remarks",
            question_page_no=None if speech.question is None else first + speech.question,
        )
    # A filing's legal notices are part of it. A publisher's adverts are not worth a page.
    if _is_filed(call) and len(script.asides) > 2:
        _add_unspoken(call, ["\n".join(script.asides)])


def _add_unspoken(call: Draft, pages: list[str]) -> None:
    for page_no, text in enumerate(pages, len(call.passages) + 1):
        call.passages.append(Passage(f"p{page_no}", None, text))
        call.add(
            Turn, page_no=page_no, speaker=None, role="unknown", affiliation=None, part="remarks", question_page_no=None
        )


def _is_filed(call: Draft) -> bool:
    return bool(call.metadata.accession) or (call.metadata.form or "").startswith("EX-")


def _describe(call: Draft, script: Script, title: Title, printed: str) -> None:
    speeches, known = script.speeches, call.metadata
    publisher = provenance.publisher(printed, speeches, known.url)
    spoken = {line for speech in speeches for line in speech.lines}
    unspoken = "\n".join(
        line
        for line in map(one_line, printed.split("\n"))
        if line not in spoken and line.partition(": ")[2] not in spoken
    )
    is_own = provenance.is_companys_own(unspoken, known, publisher)
    listed = [person.name for person in script.people.values() if person.listed and person.side == "analysts"]
    heard = [
        speech.person.name for speech in speeches if speech.role == "analyst" and names.is_name(speech.person.name)
    ]
    flaw = provenance.flaw(unspoken, speeches, "\n".join(speech.text for speech in speeches))
    call.add(
        Transcript,
        occasion="event" if title.is_event else "results",
        held_on=title.held_on,
        publisher=publisher,
        official="filed" if _is_filed(call) else "company" if is_own else None,
        flaw=flaw,
        analysts="; ".join(dict.fromkeys(listed or heard)),
    )
    if flaw:
        call.notes.append(f"is a poor transcript (grade D): {flaw}")


def _is_json(content: Content) -> bool:
    return isinstance(content.json, dict) and any(isinstance(content.json.get(key), list) for key in _SECTIONS)


def _parse_json(source: Source) -> Iterator[Draft]:
    """The Motley Fool's page as its scrapers save it. It is set out again as that page."""
    call, lines = source.content.json, []
    for section, heading in _SECTIONS.items():
        lines.append(heading)
        for turn in call.get(section) or []:
            lines += [one_line(turn["speaker"]), printable(turn["speech"])]
    lines += ["Call participants:", *map(one_line, call.get("participants") or [])]
    draft = Draft(source, "document", Metadata(form="CALL"))
    if not (transcript := read(draft, ["\n".join(lines)])):
        raise Unreadable("it is laid out as a transcript, but nobody speaks in it")
    yield transcript


PARSER = Parser("transcript", VERSION, _is_json, _parse_json)
