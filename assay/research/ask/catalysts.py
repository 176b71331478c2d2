"""Questions about what lies ahead: FDA dates and readouts."""

from datetime import date, timedelta

from assay.evidence import gate
from assay.model.locator import Locator
from assay.model.questions import Reply
from assay.research import wording
from assay.research.ask.leftovers import telling
from assay.research.ask.periods import span_of, take_periods
from assay.research.ask.phrases import COUNT, count_of, listed, of_company, ran
from assay.research.ask.question import Question
from assay.store.snapshot import Row, Snapshot

_EVENTS: dict[str, tuple[str, ...]] = {
    r"pdufa|(?:goal|action|decision) dates?|fda(?:'s)? (?:decision|action|verdict)s?"
    r"|fda(?=.* (?:decide|rule|act)\b)": ("pdufa",),
    r"ad-?comm?s?|advisory committees?": ("adcom",),
    r"read(?:s|ing)?[ -]?outs?|(?:top-?line )?data(?= (?:is |are )?(?:due|expected|coming))": ("readout",),
    r"catalysts?|(?:upcoming|near[ -]term) (?:events|milestones)|coming up|on the calendar|on deck": (),
}
_AHEAD = r"when|upcoming|near[ -]term|rule|calendar|radar|horizon|top-?line|companies|biotechs|fda"
_DAYS = {"day": 1, "week": 7, "month": 31, "quarter": 92, "year": 366}
_SHOWN, _FEW, _LEAD_IN = 5, 4, 300


def reply(snapshot: Snapshot, question: Question) -> Reply | None:
    kinds = question.asks(_EVENTS)
    if not kinds:
        return None
    window = question.take(
        rf"(?:over |within )?(?:the )?next (?:(?P<n>{COUNT}|\d{{3}}) )?(?P<unit>{'|'.join(_DAYS)})s?"
    )
    periods = [when for when in take_periods(question, snapshot.as_of) if not when.is_latest]
    companies, drugs = question.companies(), question.drugs(snapshot)
    question.take(_AHEAD)
    left = telling(question)
    if periods[1:] or left[_FEW:] or not (companies or drugs or ((window or periods) and not left)):
        return None
    first, last = span_of(periods[0]) if periods else (snapshot.as_of, date.max)
    if window:
        last = first + timedelta(days=count_of(window["n"] or "1") * _DAYS[window["unit"].lower()])
    rows = snapshot.rows(
        """SELECT fact.*, companies.ticker FROM gold.fact_catalyst AS fact LEFT JOIN gold.companies USING (company_key)
           LEFT JOIN (SELECT program_key, drug_key FROM gold.dim_program) USING (program_key)
           WHERE (len($1) = 0 OR list_contains($1, event_type)) AND (len($2) = 0 OR list_contains($2, company_key))
               AND (len($3) = 0 OR list_contains($3, drug_key) OR trial_key IN (
                   SELECT trial_key FROM gold.dim_trial JOIN gold.trial_arms AS arm USING (nct_id)
                   WHERE list_contains($3, arm.drug_key) AND arm_type = 'EXPERIMENTAL'))
           ORDER BY expected_date, confidence DESC, catalyst_id""",
        [[kind for each in kinds for kind in each], [c.key for c in companies], [k for d in drugs for k in d.keys]],
    )
    # Any other words, such as a disease's, must stand with the statement of the date.
    rows = [row for row in rows if not left or not telling(question, _paragraph(snapshot, row))]
    if (left and not rows) or question.says(r"why|how(?! soon| many)|show(?:ed|n)|results? (?:of|from)|achieve\w*"):
        return None
    due = [row for row in rows if row["latest_date"] >= first and row["earliest_date"] <= last]
    # A loss of exclusivity is years off, and would crowd out the rest.
    due.sort(key=lambda row: row["event_type"] == "loe")
    about = listed([*map(str, companies), *(drug.name for drug in drugs)] or ["every company"])
    reply = Reply(queries=[ran("catalysts", f"events of {about} from {first}{f' to {last}' * (last < date.max)}", due)])
    if not due and not (periods or window or question.says("next|upcoming|coming|ahead|will")):
        due = [row for row in reversed(rows) if row["latest_date"] < first][:2]
        reply.warnings += ["stale: the store knows of no such date ahead, and these have passed"] * bool(due)
    reply.sentences = [of_company(row["ticker"], wording.catalyst(row)) for row in due[:_SHOWN]]
    reply.warnings += [f"these are {_SHOWN} of {len(due):,}. `assay catalysts` has them all"] * bool(due[_SHOWN:])
    return reply


def _paragraph(snapshot: Snapshot, row: Row) -> str:
    """An event's description, and its quote with the sentence or so before it."""
    text = " ".join(gate.read(snapshot, Locator.parse(row["locator"]))[1].text.split())
    before, quote, _ = text.partition(" ".join((row["quote"] or "").split()) or "¦")
    return f"{row['description']} {before[-_LEAD_IN:] if quote else ''} {row['quote']}"
