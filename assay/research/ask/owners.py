"""Questions about what the specialists hold."""

import re
from collections import Counter
from datetime import date, timedelta

from assay.model.identifiers import name_alias
from assay.model.questions import Reply
from assay.model.sentences import Quantity, Sentence
from assay.research.ask.leftovers import is_clear
from assay.research.ask.periods import months_before, span_of, take_periods
from assay.research.ask.phrases import COUNT, Final, called, count_of, listed, ran, stale
from assay.research.ask.question import Question
from assay.search.shelf import Company
from assay.signals.findings.screen import TIERS
from assay.store.snapshot import Row, Snapshot

_SHOWN = 8
_HOLDING = (
    r"own(?:s|ed|ers?|ership)?|h[oe]ld(?:s|ers?|ings?)?|(?:share|stock)holders?|stakes?|positions?|investors|invested"
    r"|portfolio|bets?|back(?:s|ers|ing)|long|exposure|register|cap table"
)
_SPECIALISTS = r"specialists?|funds?|managers|13-?fs?|tier|smart money"
_MOVING = (
    r"add(?:ed|ing)?|trim\w*|chang\w+|(?:in|de)creas\w+|rais\w+|cut|reduc\w+|b(?:uy|uying|ought)|s(?:ell|elling|old)"
    r"|exit\w*|(?:the )?(?:prior|previous) quarter"
)
_OF_HOLDING = (
    r"who|biotechs?|hedge|healthcare|dedicated|tracked|shares?|stocks?|largest|biggest|top|most|worth|value[ds]?|common"
    r"|companies|names|or|market"
)
# A 13F is due 45 days after its quarter.
_FILED = timedelta(days=75)


def reply(snapshot: Snapshot, question: Question) -> Reply | None:
    """Which specialists hold a company, or what one of them holds."""
    known = snapshot.rows("SELECT DISTINCT manager FROM gold.owners WHERE manager IS NOT NULL ORDER BY 1")
    managers = [row["manager"] for row in known if _take_manager(question, row["manager"])]
    holding, moving = question.take(_HOLDING), question.take(_MOVING)
    specialists = question.take(_SPECIALISTS) or question.says("who (?:owns|holds)")
    periods = [when for when in take_periods(question, snapshot.as_of) if not when.is_latest]
    companies, top = question.companies(), question.take(rf"(?:top )?(?P<n>{COUNT})")
    is_plain = holding or question.says(r"specialists?|13-?fs?|smart money|shares")
    if not ((managers and (is_plain or companies)) or (specialists and companies and is_plain)):
        return None
    question.take(_OF_HOLDING)
    if (
        periods[2:]
        or question.says(r"percent\w*|pa(?:y|id)|cost|price")
        or not is_clear(question, verbs=bool(managers and holding))
    ):
        return None
    ends = sorted(span_of(when)[1] for when in periods)
    rows = _held(snapshot, managers, companies, ends[-1] if ends else None)
    if managers[1:] and not companies and question.says("both|common|overlap\\w*"):
        holders = Counter(row["company_key"] for row in rows)
        rows = [row for row in rows if holders[row["company_key"]] == len(managers)]
        rows.sort(key=lambda row: list(holders).index(row["company_key"]))
    reply = (Final if managers else Reply)(
        queries=[ran("owners", f"13F positions: {listed([*managers, *map(str, companies)])}", rows)]
    )
    for company in companies:
        if not (own := [row for row in rows if row["company_key"] == company.key]):
            reply.warnings.append(f"no such 13F position in {company} is in the store")
        elif not managers:
            reply.sentences.append(_holders(snapshot, company, own, with_tier=question.says("tier") and not ends))
    shown = rows[: count_of(top["n"]) if top else _SHOWN]
    reply.sentences += map(_position, shown)
    if rows and (moving or ends[1:]):
        end = ends[0] if ends[1:] else months_before(max(row["period_end"] for row in rows), 3)
        # What a fund bought or sold across its whole book is more than its largest positions tell.
        earlier = _held(snapshot, managers, companies, end) if companies else []
        if not earlier:
            return Reply(queries=[*reply.queries, ran("owners", f"the same on {end}", earlier)])
        reply.sentences += map(_position, earlier[:_SHOWN])
    if rows[len(shown) :]:
        reply.warnings.append(f"these are the {len(shown)} largest of {len(rows):,} positions, by value")
    if rows and not ends:
        reply.warnings += stale("the latest 13F", max(row["period_end"] for row in rows), snapshot.as_of)
    return reply


def _held(snapshot: Snapshot, managers: list[str], companies: list[Company], end: date | None) -> list[Row]:
    with snapshot.on_day(end + _FILED if end and end < snapshot.as_of else snapshot.as_of) as then:
        return then.rows(
            """SELECT owners.*, company FROM gold.owners JOIN gold.companies USING (company_key)
               WHERE (len($1) = 0 OR list_contains($1, manager)) AND (len($2) = 0 OR list_contains($2, company_key))
                   AND ($3::DATE IS NULL OR period_end = $3) ORDER BY market_value DESC""",
            [managers, [company.key for company in companies], end],
        )


def _holders(snapshot: Snapshot, company: Company, rows: list[Row], *, with_tier: bool) -> Sentence:
    count = Quantity.counted("specialists", (row["manager"] or row["manager_cik"] for row in rows))
    text = f"{count} of the specialists that the store follows held {called(company)}: {listed(count.members or ())}."
    tiers = "SELECT ownership_tier FROM gold.semper_maior_metrics WHERE company_key = ? AND ownership_tier NOT NULL"
    for row in snapshot.rows(tiers, [company.key]) if with_tier else ():
        text += f" Its ownership tier is {TIERS[row['ownership_tier']]}."
    return Sentence(text=text, quantities=(count, *map(_shares, rows)))


def _take_manager(question: Question, name: str) -> bool:
    first, *others = name.split()
    optional = "".join(
        rf"(?: {'(?:bros|brothers)' if name_alias(word) == 'name:bros' else re.escape(word)})?" for word in others
    )
    return bool(question.take(re.escape(first) + optional))


def _shares(row: Row) -> Quantity:
    return Quantity.summed("shares held", row["shares"], "shares", row["terms"])


def _position(row: Row) -> Sentence:
    company = called(Company(row["company_key"], row["ticker"], row["company"]))
    text = f"{row['manager'] or 'A specialist'} held {_shares(row)} of {company} on {row['period_end']}"
    # A position of several lines has no one row that states its worth.
    if " " in row["terms"] or not row["market_value"]:
        return Sentence(text=f"{text}.", quantities=(_shares(row),))
    worth = Quantity.read("market value", row["market_value"], "USD", row["locator"])
    return Sentence(text=f"{text}, worth {worth}.", quantities=(_shares(row), worth))
