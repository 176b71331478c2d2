"""What each file of a folder would say, before the gate."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from assay.evidence.indications import SOLID_TUMOURS
from assay.model.sentences import Quantity, Sentence, Source
from assay.research import wording
from assay.research.coverage import SEARCHES
from assay.research.folders.holdings import Holdings
from assay.research.folders.subjects import Subject
from assay.research.reports.company import SERIES, latest_revenue, recent_quarters, series, verdict
from assay.store.snapshot import Row

_RIVALS, _NEWS, _STATEMENTS, _OPENING = 10, 5, 10, 700
_PERIODIC = re.compile(r"10-[KQ]|[24]0-F")
_OF_A_TRIAL = re.compile(r"(?m)^(Title|Lead sponsor|Phase|Status|Why stopped|Enrollment|Primary completion): (.+)")
_GUESSED = {"list": " (by Assay's list)", "stem": " (by its name's stem)"}
_TOPICS = {"drift": "Changes of wording", "danger_zone": "Danger Zone", "policy": "Drug pricing and tariffs"}


class Part(NamedTuple):
    heading: str
    sentences: list[Sentence]
    note: str | None = None


class Page(NamedTuple):
    title: str
    parts: list[Part]
    needs: str
    """What the store lacks, if the page has nothing to say."""


class Draft(NamedTuple):
    pages: dict[str, Page]
    gaps: list[Row]
    """What was sought and not found, or could not be sought."""

    def sentences(self) -> Iterator[Sentence]:
        return (sentence for page in self.pages.values() for part in page.parts for sentence in part.sentences)


def draft(held: Holdings, subject: Subject) -> Draft:
    key, is_company = subject.key, subject.kind == "companies"
    filed = _company_filings(held, key) if is_company else _drug_filings(held, key)
    pages = {
        "filing-summary.md": ("latest filing summary", filed, "a filing, figures or a label that tell of it"),
        "clinical-data.md": ("clinical data", _clinical(held, key), "a study's record, a program or a catalyst"),
        "competitive-landscape.md": (
            "competitive landscape",
            _landscape(held, key),
            "a rival with its mechanism or indication, or a patent or exclusivity that has yet to end",
        ),
        "findings.md": ("findings", _findings(held, key), "a finding that concerns it"),
    }
    return Draft(
        {name: Page(title, [p for p in parts if p.sentences], needs) for name, (title, parts, needs) in pages.items()},
        list(_gaps(held, key)) if is_company else [],
    )


def _labelled(sentence: Sentence, *words: object) -> Sentence:
    """A name such as AMG 355 goes in the label, where the gate does not take it for a number."""
    return sentence.model_copy(update={"label": ", ".join(str(word) for word in words if word)})


def _first(heading: str, sentences: Iterable[Sentence], most: int, which: str) -> Part:
    listed = list(sentences)
    return Part(heading, listed[:most], f"These are the {most} {which} of {len(listed)}." if listed[most:] else None)


def _company_filings(held: Holdings, key: str) -> Iterator[Part]:
    latest = {row["form"]: row for row in reversed(held.filings[key])}
    documents = [row for row in held.filings[key] if latest[row["form"]] is row]
    unread = None if any(row["kind"] == "filing" for row in documents) else "The store has the text of no filing."
    yield Part("Latest documents", list(map(_published, documents)), unread)
    screen, known = held.screen.get(key, {}), held.metrics.get(key, {})
    quarters = {m: recent_quarters([row for row in held.quarters[key] if row["measure"] == m], m) for m in SERIES}
    position = [
        *verdict(held.name(key), screen, known, held.snapshot.settings),
        *wording.position(screen, known),
        *(Sentence.quoting(row["locator"], row["quote"], row["lead"]) for row in held.guidance[key]),
        *latest_revenue(quarters["revenue"]),
    ]
    yield Part("Where it stands", position, screen.get("reason") and f"The screen is unsure: {screen['reason']}.")
    for report in [row for row in documents if _PERIODIC.match(row["form"] or "")][:1]:
        news = (_finding(row) for row in held.findings[key] if row["doc_id"] == report["doc_id"])
        yield _first(f"What stands out in {report['title']}", news, _NEWS, "most material")
    yield _sales(held, key)
    for measure, name in SERIES.items():
        told = series(quarters[measure][::-1])
        yield Part(f"{name} by quarter", [_labelled(each, name, f"quarter to {each.label}") for each in told])


def _published(document: Row) -> Sentence:
    page = Source(locator=f"{document['doc_id']}#p1")
    return Sentence(text=f"Published on {document['published_at']}.", label=document["title"], sources=(page,))


def _sales(held: Holdings, key: str) -> Part:
    def sold(row: Row) -> Sentence:
        revenue = Quantity.summed("revenue", row["value"], row["unit"], row["terms"])
        text = f"Sold {revenue} from {row['period_start']} to {row['period_end']}."
        return _labelled(Sentence(text=text, quantities=(revenue,)), row["label"], held.name(row["company_key"]))

    return Part("Product sales", list(map(sold, held.sales[key])), "These are lines as reported, and may overlap.")


def _drug_filings(held: Holdings, key: str) -> Iterator[Part]:
    yield _sales(held, key)
    said = {row["quote"]: row for row in reversed(held.statements[key])}
    quoted = (
        _labelled(Sentence.quoting(row["locator"], row["quote"]), row["published_at"], held.name(row["company_key"]))
        for row in held.statements[key]
        if said[row["quote"]] is row
    )
    yield _first("What companies say of it", quoted, _STATEMENTS, "latest")
    yield Part("Labels", [_opening(row) for row in held.labels[key] if row["text"].strip()])


def _opening(section: Row) -> Sentence:
    text = " ".join(section["text"].split())
    is_cut = len(text) > _OPENING
    said = Sentence.quoting(section["locator"], text[:_OPENING].rsplit(" ", 1)[0] if is_cut else text)
    return _labelled(said, section["brand"], section["labeler"], section["section"], is_cut and "its opening only")


def _clinical(held: Holdings, key: str) -> Iterator[Part]:
    programs = [row for row in held.programs[key] if row["basis"] != "application"]
    yield Part("Programs", [_program(held, row) for row in programs], "These are only those that the store names.")
    ahead = (row for row in held.catalysts[key] if row["event_type"] != "loe")
    yield Part("Catalysts", [_labelled(wording.catalyst(row), row["date_words"]) for row in ahead])
    roles = {row["nct_id"]: row["role"] for row in held.compared[key] if row["drug_key"] == key}
    own = {row["nct_id"] for row in (*held.sponsored[key], *held.arms[key])} | roles.keys()
    trials = [trial for nct_id, trial in held.trials.items() if nct_id in own]
    results = (_result(row, roles.get(trial["nct_id"])) for trial in trials for row in held.results[trial["nct_id"]])
    yield Part("Results", list(results), "Other arms of the same trial, such as its control, are listed too.")
    yield Part("Trials", [_trial(trial, _role(roles.get(trial["nct_id"]))) for trial in trials])


def _role(role: str | None) -> str | None:
    return f"where it is the {role}" if role and role != "tested" else None


def _program(held: Holdings, row: Row) -> Sentence:
    phase = (row["phase"] or "").lower().replace("_", " ").replace("phase", "phase ")
    text = "Approved." if phase == "approved" else f"In {phase}." if "phase" in phase else "Its phase is unknown."
    sources = [Source(locator=row[f"{of}locator"]) for of in ("", "mechanism_") if row[f"{of}locator"]]
    is_guessed = row["mechanism_basis"] in _GUESSED
    said = Sentence(
        text=text + " No longer active." * (row["is_active"] is False),
        sources=tuple(sources),
        claim_class="background" if is_guessed else row["claim_class"],
    )
    mechanism = row["mechanism"] and row["mechanism"] + _GUESSED.get(row["mechanism_basis"], "")
    return _labelled(said, row["drug"], held.name(row["company_key"]), mechanism, row["indications"])


def _studied(row: Row) -> Sentence:
    sources = tuple(Source(locator=row[name]) for name in ("trial_locator", "mechanism_locator") if row[name])
    said = Sentence(text=f"It is given in {row['nct_id']}.", sources=sources, claim_class="background")
    return _labelled(said, row["drug"], row["company"], row["mechanism"])


def _result(row: Row, role: str | None) -> Sentence:
    said = Sentence.quoting(row["locator"], row["quote"]).model_copy(update={"claim_class": row["claim_class"]})
    proposed = row["proposed_by"] and f"proposed by {row['proposed_by']}"
    return _labelled(said, row["nct_id"], _role(role), row["endpoint"], row["timepoint"], proposed)


def _trial(trial: Row, *about: str | None) -> Sentence:
    def told(field: str, value: str) -> str:
        if field in ("Title", "Lead sponsor", "Why stopped"):
            return f"{field} “{value}”"
        plain = value.lower().replace("_", " ").replace("phase", "")
        return f"{field} {plain}"

    lines = {match[1]: " ".join(match[2].split()) for match in _OF_A_TRIAL.finditer(trial["summary"])}
    text = "; ".join(told(field, value) for field, value in lines.items())
    quoted = [Source(locator=trial["locator"], quote=value) for value in lines.values()]
    said = Sentence(text=f"{text}.", sources=(Source(locator=trial["locator"]), *quoted))
    return _labelled(said, trial["nct_id"], trial["acronym"], *about)


def _landscape(held: Holdings, key: str) -> Iterator[Part]:
    active = [row for row in held.programs[key] if row["is_active"] is not False or row["drug_key"] == key]
    for mechanism in sorted({row["mechanism"] for row in (*active, *held.compared[key]) if row["mechanism"]}):
        entrants = held.mechanisms[mechanism]
        own = [row for row in entrants if key in (row["company_key"], row["drug_key"])]
        rivals = [row for row in entrants if row not in own and row["is_active"] is not False]
        ours = {key, *(row["drug_key"] for row in own)}
        listed = ours | {row["drug_key"] for row in rivals}
        # A drug that a study gives may be the program of no company that the store knows.
        others = {row["drug"]: row for row in held.studied[mechanism] if row["drug_key"] not in listed}
        if (rivals or others) and (own or key in held.drugs):
            told = [*(_program(held, row) for row in (*own, *rivals)), *(_studied(others[n]) for n in sorted(others))]
            yield Part(f"Same mechanism: {mechanism}", told)
    tested = [row for row in held.compared[key] if row["role"] == "tested"]
    own_trials = {row["nct_id"] for row in tested}
    indications = {name for row in tested for name in (row["indication"] or "").split("; ")}
    for indication in sorted(indications - {"", SOLID_TUMOURS}):
        drugs: dict[str, set[str]] = {}
        for row in held.indications[indication]:
            if row["nct_id"] not in own_trials:
                drugs.setdefault(row["nct_id"], set()).add(row["drug"] or "")
        trials = (_trial(t, *sorted(drugs[n]), indication) for n, t in held.trials.items() if n in drugs)
        yield _first(f"Other trials in {indication}", trials, _RIVALS, "latest")
    losses = (row for row in held.catalysts[key] if row["event_type"] == "loe")
    yield Part("Losses of exclusivity ahead", list(map(wording.catalyst, losses)))


def _finding(row: Row, *about: str | None) -> Sentence:
    return _labelled(wording.finding(row), row["published_at"], *about)


def _findings(held: Holdings, key: str) -> Iterator[Part]:
    """The topic with the most material finding comes first, and in each the latest."""
    rows = held.findings[key]
    for detector in dict.fromkeys(row["detector"] for row in rows):
        found = sorted((r for r in rows if r["detector"] == detector), key=lambda r: r["published_at"], reverse=True)
        told = [_finding(row, row["company"] if row["company_key"] != key else None) for row in found]
        yield Part(_TOPICS.get(detector, detector.replace("_", " ").capitalize()), told)


def _gaps(held: Holdings, key: str) -> Iterator[Row]:
    found = {row["detector"] for row in held.findings[key]}
    for detector, read in held.searched.items():
        search = SEARCHES[detector]
        if detector not in found:
            outcome = {"status": "not_found"} if key in read else {"status": "not_covered", "needs": search.needs}
            yield {"sought": search.sought} | outcome
    for row in held.unread[key]:
        sought = SEARCHES[row["detector"]].sought if row["detector"] in SEARCHES else row["detector"]
        yield {"sought": sought, "status": "query_failed", "document": row["title"]}
