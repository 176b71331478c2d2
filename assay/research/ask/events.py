"""Questions about what has changed at a company, and what lies ahead."""

from datetime import date, timedelta

from assay.model.questions import Reply
from assay.model.sentences import Sentence, Source
from assay.research import wording
from assay.research.ask.periods import Calendar, When, months_before, take_periods
from assay.research.ask.phrases import COUNT, count_of, listed, ran, stale
from assay.research.ask.question import Question
from assay.research.findings import findings
from assay.store.snapshot import Row, Snapshot

_NEWS = r"chang(?:ed?|es)|new|added|removed|different|happened"
# What is asked about, and the detectors that look for it. With none, every detector.
_TOPICS = {
    r"restate(?:d|ments?)?": ("restatements",),
    r"dodged?|dodging|deflect(?:ed|ions?)?|evaded?|evasive|avoid(?:ed)? answering": ("calls",),
    r"channel[ -]stuffing|inventory build(?:-?up)?": ("working_capital",),
    r"red flags?|warning signs?|findings|needles|anything (?:unusual|odd|worrying)|(?:worry|worried|concerned) about": (),
}
_OF_FINDINGS = (
    r"recent(?:ly)?|lately|main|biggest|top|key|should|signs?|filings?|financials?|results|numbers|anything|ever|management"
    r"|questions?|analysts?|(?:earnings )?calls?|section|language|accounting"
)
_EVENTS = {
    r"pdufa(?: goal)?(?: dates?)?|fda (?:decision|action|goal)(?: dates?|s)?": ("pdufa",),
    r"read[ -]?outs?": ("readout",),
    r"catalysts?": (),
}
_AHEAD = r"when|next|upcoming|coming(?: up)?|ahead|expected|near[ -]term|due|will|key|main|data|dates?|trial"
_DAYS = {"day": 1, "week": 7, "month": 31, "quarter": 92, "year": 366}
_SHOWN = 5


def _span(when: When) -> tuple[date, date]:
    end = when.day or Calendar(12).end(when.year or 0, when.quarter or 4)
    return months_before(end, when.months or 1) + timedelta(days=1), end


def changed(snapshot: Snapshot, question: Question) -> Reply | None:
    news = question.take(_NEWS)
    topics = [detectors for pattern, detectors in _TOPICS.items() if question.take(pattern)]
    topics += [("drift",)] if news and question.take("risk factors?") else []
    label = news and question.take("label(?:s|ing)?")
    if not (topics or news):
        return None
    since, periods = question.take("since"), take_periods(question, snapshot.as_of)
    companies, drugs = question.companies(), question.drugs(snapshot) if label else []
    question.take(_OF_FINDINGS)
    dated = [when for when in periods if not when.is_latest]
    # A period may be a report's or the day of its filing, which only "since" leaves in no doubt.
    if question.left or not (companies or drugs) or (dated and not since):
        return None
    detectors = ["labels"] if label else [detector for each in topics for detector in each]
    first_day = _span(dated[0])[0] if dated else date.min
    reply = Reply()
    for company in companies if not drugs else [None]:
        name = str(company) if company else listed(drug.name for drug in drugs)
        rows = findings(snapshot, company and (company.ticker or company.key), detectors, limit=None if drugs or news or dated else _SHOWN)
        rows = [row for row in rows if row.get("finding_id") and row["published_at"] >= first_day and row["kind"] != "new_document"]
        rows = [row for row in rows if not drugs or any(drug.name.lower() in (row["drug"] or "").lower() for drug in drugs)]
        if news and rows and not dated:
            # What changed is what the last half-year of the store's documents brought.
            newest = max(row["published_at"] for row in rows)
            rows = [row for row in rows if (newest - row["published_at"]).days <= _DAYS["year"] // 2]
        reply.queries.append(ran("findings", f"{listed(detectors or ['every detector'])} on {name}", rows))
        shown = rows[: max(2, _SHOWN // max(1, len(companies)))]
        reply.sentences += (_finding(snapshot, row) for row in shown)
        newest_shown = max((row["published_at"] for row in shown), default=None)
        reply.warnings += stale(f"the newest of these on {name}", newest_shown, snapshot.as_of, is_last=False) if newest_shown else [f"no such finding on {name} is in the store"]
    return reply


def _finding(snapshot: Snapshot, shown: Row) -> Sentence:
    [row] = snapshot.rows("FROM gold.findings WHERE detector = ? AND finding_id = ?", [shown["detector"], shown["finding_id"]])
    sentence = wording.finding(row)
    about = " ".join(filter(None, [row["ticker"], str(row["published_at"])]))
    return sentence.model_copy(update={"text": f"{about}: {sentence.text}", "dates": (*sentence.dates, row["published_at"])})


def ahead(snapshot: Snapshot, question: Question) -> Reply | None:
    kinds = [each for pattern, each in _EVENTS.items() if question.take(pattern)]
    if not kinds:
        return None
    window = question.take(rf"(?:over |within )?(?:the )?next (?:(?P<n>{COUNT}|\d{{3}}) )?(?P<unit>{'|'.join(_DAYS)})s?")
    periods = [when for when in take_periods(question, snapshot.as_of) if not when.is_latest]
    companies, drugs = question.companies(), question.drugs(snapshot)
    question.take(_AHEAD)
    if question.left or periods[1:] or not (companies or drugs or window or periods):
        return None
    first, last = _span(periods[0]) if periods else (snapshot.as_of, date.max)
    if window:
        last = first + timedelta(days=count_of(window["n"] or "1") * _DAYS[window["unit"].lower()])
    rows = snapshot.rows(
        """SELECT fact.*, companies.ticker FROM gold.fact_catalyst AS fact LEFT JOIN gold.companies USING (company_key)
           LEFT JOIN (SELECT program_key, drug_key FROM gold.dim_program) USING (program_key)
           WHERE (len($1) = 0 OR list_contains($1, event_type)) AND (len($2) = 0 OR list_contains($2, company_key))
               AND (len($3) = 0 OR list_contains($3, drug_key))
           ORDER BY expected_date, confidence DESC, catalyst_id""",
        [[kind for each in kinds for kind in each], [c.key for c in companies], [k for d in drugs for k in d.keys]],
    )
    due = [row for row in rows if row["latest_date"] >= first and row["earliest_date"] <= last]
    # A loss of exclusivity is years off, and would crowd out the rest.
    due.sort(key=lambda row: row["event_type"] == "loe")
    about = listed([*map(str, companies), *(drug.name for drug in drugs)] or ["every company"])
    reply = Reply(queries=[ran("catalysts", f"events of {about} from {first}{f' to {last}' * (last < date.max)}", due)])
    if not due and not (periods or window or question.says("next|upcoming|coming|ahead|will")):
        due = [row for row in reversed(rows) if row["latest_date"] < first][:2]
        reply.warnings += ["stale: the store knows of no such date ahead, and these have passed"] * bool(due)
    reply.sentences = list(map(_catalyst, due[:_SHOWN]))
    reply.warnings += [f"these are {_SHOWN} of {len(due):,}. `assay catalysts` has them all"] * bool(due[_SHOWN:])
    return reply


def _catalyst(row: Row) -> Sentence:
    days = (row["earliest_date"], row["expected_date"], row["latest_date"], row["published_at"])
    text = f"{' '.join(filter(None, [row['ticker'], row['date_words']]))}: {row['description']} (as stated on {row['published_at']})."
    sources = [Source(locator=row["locator"], quote=row["quote"]), Source(locator=row["locator"])]
    return Sentence(text=text, sources=tuple(sources), dates=days, claim_class=row["claim_class"])
