"""The results in papers, posters, abstracts and press releases, each tied to one trial and one data cut."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import pandas as pd

from assay.evidence import endpoints, indications, quotes
from assay.model.identifiers import surrogate
from assay.model.locator import Locator
from assay.model.results import Genre, Result
from assay.signals.prose import Pages, Prose, paragraphs, with_pages
from assay.signals.results import cuts, groups
from assay.signals.results.profiles import Naming, Profile, profile
from assay.signals.results.statements import statements
from assay.signals.timelines import rows_of

_FORMS: dict[Genre, str] = {
    "press release": r"EX-99.*|.*RELEASE|PR|EARNINGS",
    "poster": r".*POSTER.*",
    "abstract": r".*ABSTRACT.*",
    "paper": r"PAPER|(?:JOURNAL )?ARTICLE|PUBLICATION|MANUSCRIPT",
}
# A release speaks of posters and abstracts, and a poster gives its abstract's number, so the order matters.
_OWN_WORDS: dict[Genre, str] = {
    "press release": r"(?:press|news|media) release|for immediate release|globe ?newswire|business ?wire|prnewswire"
    r"|today (?:announced|reported)|(?:announced|reported) today|\A.{0,80}\b(?:announces|reports|presents)\b",
    "poster": r"^\W*poster\b|\bposter (?:#|no\b|number|[A-Z]*-?\d|present|session)",
    "abstract": r"\babstract:? (?:#|no\b|number|[A-Z]*-?\d)|(?:meeting|conference|congress) abstract",
    "paper": r"^\W*(?:original|research) (?:article|report)\b",
}
_NO_REPORT = re.compile(
    r"Review|Meta-Analysis|Comment|Editorial|News|Protocol|Erratum|Retraction|Guideline|Case Reports"
)
_NO_FINDINGS = re.compile(
    r"(?i)(?:background|introduction|context|importance|rationale|purpose|objectives?|aims?)\b[\w ]{0,15}:"
)
_METHODS = re.compile(r"(?i)(?:methods?|design|patients and methods)\b")
_BACK_MATTER = re.compile(
    r"(?i)\W*(?:references|forward[- ]looking statements?|cautionary (?:note|statement).{0,50})\W*"
)
_HEAD, _LONGEST_HEADING = 1500, 120
_PROMISING = re.compile(r"NCT\d{8}|\b(?:[Tt]rial|[Ss]tudy|[Pp]hase|[Pp]atients)\b")


class _Line(NamedTuple):
    sentence: Prose
    paragraph_no: int
    trial: str | None
    is_finding: bool


def results(texts: pd.DataFrame, pages: pd.DataFrame, profiles: pd.DataFrame) -> pd.DataFrame:
    known = {row.nct_id: profile(row) for row in rows_of(profiles)}
    found = [result for document, held in with_pages(texts, pages) for result in _read(document, held, known)]
    return pd.DataFrame([result.model_dump() for result in found], columns=list(Result.model_fields))


def genre(document: Any, head: str) -> Genre | None:
    if document.kind == "article":
        types = document.publication_types or ""
        is_unreviewed = re.search(r"Preprint|Congress|Abstract", types)
        return None if _NO_REPORT.search(types) else "abstract" if is_unreviewed else "paper"
    by_form = (kind for kind, pattern in _FORMS.items() if re.fullmatch(pattern, document.form or ""))
    by_words = (kind for kind, pattern in _OWN_WORDS.items() if re.search(pattern, head, re.I | re.M))
    return next(by_form, None) or next(by_words, None)


def _read(document: Any, pages: Pages, known: dict[str, Profile]) -> Iterator[Result]:
    text = "\n".join(page.text for page in pages.values())
    if not (kind := genre(document, text[:_HEAD])) or not _PROMISING.search(text):
        return
    if document.kind == "article":
        # Its page has a paragraph on each line, and no margins.
        prose = [Prose(document.doc_id, line, 1, 0) for line in text.split("\n")]
    else:
        prose = [paragraph for paragraph in paragraphs(document.doc_id, pages) if not paragraph.is_row]
    lines = _attributed(prose, Naming(" ".join(text.split()), known.values()), (document.nct_ids or "").split())
    title = document.own_title or next((p.text for p in prose[:5] if len(p.text.split()) > 5), "")
    for nct_id in sorted({line.trial for line in lines if line.trial and line.trial.startswith("NCT")}):
        trial = known.get(nct_id) or unregistered(nct_id, title, text)
        stated = defaultdict(list)
        for result in _of_trial(document, kind, title, trial, [line for line in lines if line.trial == nct_id]):
            if quotes.stands_in(result.quote, pages[Locator.parse(result.locator).page_no or 0].text):
                stated[result.evidence_id].append(result)
        # Two numbers for one thing mean that something which sets them apart was not understood.
        yield from (same[-1] for same in stated.values() if len({(each.estimate, each.unit) for each in same}) == 1)


def unregistered(nct_id: str, title: str, text: str) -> Profile:
    """Of a trial that the store lacks, only the document itself says anything."""
    trial = Profile(nct_id, title="" if groups.of_title(title, Profile(nct_id)) else title)
    diseases = indications.of_trial(indications.split(text)[0], "")
    is_basket = re.search(r"(?i)\b(?:basket|cohort)", text) or indications.SOLID_TUMOURS in diseases
    lead = set(list(trial.drugs_in(text).values())[:1])
    return replace(trial, lead=lead, diseases=[indications.SOLID_TUMOURS] if is_basket else diseases[:1])


def _attributed(prose: list[Prose], naming: Naming, registered: list[str]) -> list[_Line]:
    """A sentence is about the trial that it names, or its paragraph or heading does, or else the only one."""
    end = next((n for n, paragraph in enumerate(prose) if _BACK_MATTER.fullmatch(paragraph.text)), len(prose))
    split = [[(s, naming.trials(s.text)) for s in paragraph.sentences()] for paragraph in prose[:end]]
    if len(registered) == 1:
        # The one name in an abstract's title and methods is its trial's, even if the store does not know it.
        own = (each for n, each in enumerate(split) if not n or _METHODS.match(prose[n].text))
        names = [named - {*registered} for sentences in own for _, named in sentences]
        aliases = set().union(*names) if len(set().union(*names)) == 1 else set()
        split = [[(s, {registered[0] if n in aliases else n for n in named}) for s, named in each] for each in split]
    everywhere = set(registered) or {trial for sentences in split for _, named in sentences for trial in named}
    default = heading = everywhere if len(everywhere) == 1 else set()
    lines, is_boilerplate = [], False
    for number, (paragraph, sentences) in enumerate(zip(prose, split, strict=False)):
        is_heading = len(paragraph.text) < _LONGEST_HEADING and not re.search(r"[.%•]", paragraph.text)
        current = default if is_heading else heading
        if is_heading:
            is_boilerplate = paragraph.text.lower().lstrip("# ").startswith("about ") and not sentences[0][1]
        is_finding = not is_boilerplate and not _NO_FINDINGS.match(paragraph.text)
        for sentence, named in sentences:
            current = named or current
            trial = min(current) if len(current) == 1 else None
            lines.append(_Line(sentence, number, trial, is_finding))
        # A paragraph that ends in a colon leads into the bullets below it, and one on another trial ends the section.
        if is_heading or paragraph.text.endswith(":"):
            heading = current
        elif current != heading:
            heading = default
    return lines


def _of_trial(document: Any, kind: Genre, title: str, trial: Profile, lines: list[_Line]) -> Iterator[Result]:
    published = document.valid_from.date()
    dated = [cuts.data_cuts(line.sentence.text, published) for line in lines]
    followed = [cuts.follow_ups(line.sentence.text) for line in lines]
    whole = groups.of_title(title, trial)
    section: set[str] = set()
    context: set[str] = set()
    for place, line in enumerate(lines):
        text = line.sentence.text
        if len(text) < _LONGEST_HEADING and not re.search(r"[.%]", text):
            section = groups.of_title(text, trial)
        if not place or line.paragraph_no != lines[place - 1].paragraph_no:
            context = section
        context = groups.carried(text, trial, context)
        for said in statements(text, trial.own_endpoints) if line.is_finding else ():
            if not (group := groups.group(said.opening, said.about, trial, context, said.is_against)):
                continue
            cohort = " ".join([*sorted(w for w in whole if w not in (group.cohort or "")), group.cohort or ""]).strip()
            what = {
                "nct_id": trial.nct_id,
                "endpoint": said.endpoint,
                "statistic": said.statistic,
                "timepoint": said.timepoint,
                "arm": group.arm,
                "cohort": cohort or None,
                "assessor": endpoints.assessor(f"{said.opening} {said.about}") or endpoints.assessor(text),
                "data_cut": _governing(dated, place, lines),
                "follow_up_months": _governing(followed, place, lines),
            }
            yield Result(
                **what,
                **line.sentence.place(said.start, said.stop)._asdict(),
                evidence_id=surrogate("evidence", document.doc_id, *map(str, what.values())),
                doc_id=document.doc_id,
                estimate=said.estimate,
                unit=said.unit,
                printed=text[said.start : said.stop],
                source_kind=kind,
                published_on=published,
                claim_class=document.claim_class,
                valid_from=published,
            )


def _governing(stated: list[list[Any]], place: int, lines: list[_Line]) -> Any:
    """The sentence's own, or the last in its paragraph, or else the only one that the document gives for the trial."""
    above = [
        each
        for each, line in zip(stated[: place + 1], lines, strict=False)
        if each and line.paragraph_no == lines[place].paragraph_no
    ]
    candidates = set(above[-1]) if above else {value for each in stated for value in each}
    return candidates.pop() if len(candidates) == 1 else None
