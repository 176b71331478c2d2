"""Questions about what the specialists hold."""

import re

from assay.model.identifiers import name_alias
from assay.model.questions import Reply
from assay.model.sentences import Quantity, Sentence
from assay.research.ask.periods import Calendar, take_periods
from assay.research.ask.phrases import called, listed, ran, stale
from assay.research.ask.question import Question
from assay.search.shelf import Company
from assay.store.snapshot import Row, Snapshot

_SHOWN = 8


def reply(snapshot: Snapshot, question: Question) -> Reply | None:
    """Which specialists hold a company, or what one of them holds."""
    if not question.take(
        r"own(?:s|ed|ers?|ership)?|h[oe]ld(?:s|ers?|ings?)?|shareholders|stake|positions?|investors|invested"
    ):
        return None
    rows = snapshot.rows(
        "SELECT owners.*, company FROM gold.owners JOIN gold.companies USING (company_key) ORDER BY market_value DESC"
    )
    managers = {name for name in {row["manager"] for row in rows if row["manager"]} if _take_manager(question, name)}
    periods, companies = take_periods(question, snapshot.as_of), question.companies()
    specialists = question.take(r"specialists?|funds?|13fs?|tier") or question.says("who (?:owns|holds)")
    question.take(
        r"who|biotech|hedge|healthcare|shares|stock|largest|biggest|top|big" + "|companies|stocks" * bool(managers)
    )
    if question.left or periods[1:] or not (managers or (specialists and companies)):
        return None
    keys = {company.key for company in companies}
    rows = [
        row
        for row in rows
        if row["manager"] in (managers or {row["manager"]}) and row["company_key"] in (keys or {row["company_key"]})
    ]
    if periods and not periods[0].is_latest:
        end = periods[0].day or Calendar(12).end(periods[0].year or 0, periods[0].quarter or 4)
        rows = [row for row in rows if row["period_end"] == end]
    reply = Reply(queries=[ran("owners", f"13F positions: {listed([*sorted(managers), *map(str, companies)])}", rows)])
    for company in companies:
        own = [row for row in rows if row["company_key"] == company.key]
        if not own:
            reply.warnings.append(f"no such 13F position in {company} is in the store")
        elif not managers:
            count = Quantity.counted("specialists", (row["manager"] or row["manager_cik"] for row in own))
            text = (
                f"{count} of the specialists that the store follows held "
                f"{called(company)}: {listed(count.members or ())}."
            )
            reply.sentences.append(Sentence(text=text, quantities=(count, *map(_shares, own))))
    reply.sentences += map(_position, rows[:_SHOWN])
    reply.warnings += [f"these are the {_SHOWN} largest of {len(rows):,} positions, by value"] * bool(rows[_SHOWN:])
    reply.warnings += (
        stale("the latest 13F", max(row["period_end"] for row in rows), snapshot.as_of) if rows and not periods else []
    )
    return reply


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
    text = f"{row['manager'] or 'A specialist'} held {_shares(row)} of {company} on {row['period_end']}."
    return Sentence(text=text, quantities=(_shares(row),))
