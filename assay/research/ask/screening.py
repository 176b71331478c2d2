"""Questions about the screen: runway, burn, market cap and verdicts."""

import re
from datetime import date, timedelta
from statistics import median_low

from assay.model.questions import Reply
from assay.model.sentences import Quantity, Sentence
from assay.research import wording
from assay.research.ask.leftovers import is_clear
from assay.research.ask.periods import SLACK, Calendar, When, take_periods
from assay.research.ask.phrases import COMPARING, COUNT, called, count_of, listed, ran, whose
from assay.research.ask.question import Question
from assay.research.screen import metrics_of
from assay.search.shelf import Company
from assay.store.snapshot import Snapshot

_METRICS = {
    "danger_zone": r"danger[ -]zone|in danger|(?:screen(?:'s)? )?verdict",
    "below_cash": r"(?:trad(?:es?|ing) )?(?:below|under|for less than) (?:its |their )?(?:net )?cash"
    r"|negative enterprise value",
    "burn_to_cap_ratio": r"burn[ -]to[ -](?:market[ -])?cap(?: ratio)?",
    "cash_runway_years": r"(?:(?:years|months) of )?(?:cash )?runway|(?:years|months|quarters) of cash|enough cash"
    r"|how long (?:will|can|does)(?=.*cash.*last)|run out of (?:cash|money)",
    "annual_burn": r"(?:annual(?:i[sz]ed)? )?(?:cash )?burn(?: rate|ing)?",
    "market_cap": r"market (?:cap(?:itali[sz]ation)?|value)|mcap",
}
_ABOUT = (
    r"cash|left|remaining|last(?:s)?|long|stock|shares|screen|semper maior|still|when will|(?:the )?burn(?: rate)?|fast"
)
_EVERYONE = r"companies|biotechs?|names|stocks|tickers|who|ones?|store|universe|coverage"
_LIMIT = (
    r"(?P<side>less than|fewer than|under|below|more than|over|above) "
    r"(?P<n>\d+(?:\.\d+)?|an?|one|two|three|six) (?P<unit>year|month)s?"
)
_ORDER = rf"(?:top (?P<n>{COUNT}) )?(?:(?P<low>shortest|lowest|smallest|least)|longest|highest|largest|biggest|most)"
_SHOWN, _RANKED = 5, 5
# A company that generates cash has no runway, and one that is possibly in danger has no flag. Both have an answer.
_KNOWN_BY = {"cash_runway_years": "annual_burn", "danger_zone": "nullif(verdict, 'unknown')"}

# Gold shows one day. This is every day, as the store knew it.
_HISTORY = """
    SELECT *, least(valid_to - 1, $1) AS last_day FROM silver.metrics
    WHERE valid_from <= $1 AND {} IS NOT NULL AND recorded_from <= getvariable('known_at')
        AND (recorded_to IS NULL OR getvariable('known_at') < recorded_to)
"""


def reply(snapshot: Snapshot, question: Question) -> Reply | None:
    if question.says("burn"):
        question.take("at (?:its |the )?current (?:cash )?burn(?: rate)?")
    limit = question.take(_LIMIT)
    wanted = [name for name, pattern in _METRICS.items() if question.take(pattern)]
    wanted = wanted or (["cash_runway_years"] if limit and question.says("cash") else [])
    # What management says, or how it has moved, is not the screen's number.
    if not wanted or question.says(
        r"sa(?:ys?|id)|guid\w+|expect\w*|manage\w+|chang\w+|enter\w*|stop\w*|plan\w*|caus\w+"
    ):
        return None
    question.take(_ABOUT) if question.says(r"cash last|(?:years|months|quarters) of cash|enough cash") else None
    periods = take_periods(question, snapshot.as_of)
    question.take(_ABOUT)
    # The burn of a period is its operating cash flow, which is a reported figure.
    if periods[1:] or (periods and "annual_burn" in wanted):
        return None
    everyone = question.take(_EVERYONE) or question.says("which company|what company")
    if companies := question.companies():
        question.take(rf"{COMPARING}|longer|shorter|higher|lower|bigger|larger|smaller|more|less|than")
        missing = question.strangers()
        if limit or not is_clear(question):
            return None
        return _of_companies(snapshot, companies, wanted, periods[0] if periods else When(), missing)
    order = question.take(_ORDER)
    count = question.take(COUNT) if order else None
    if not is_clear(question) or not everyone or (periods and not periods[0].day):
        return None
    if limit and "cash_runway_years" not in wanted:
        return None
    top = count_of(order["n"] or (count[0] if count else str(_RANKED))) if order else _SHOWN
    return _of_everyone(snapshot, wanted, limit, order, top, periods[0].day if periods else None)


def _of_companies(
    snapshot: Snapshot, companies: list[Company], wanted: list[str], when: When, missing: list[str]
) -> Reply:
    reply = Reply(warnings=[f"the store has no figures of {name}" for name in missing])
    for company in companies:
        for metric in wanted:
            day = _day_known(snapshot, company, metric, when)
            reply.queries.append(ran("metrics", f"{metric} of {company}, {when}", [day] if day else []))
            if not day:
                reply.warnings.append(f"the screen has no {metric.replace('_', ' ')} of {company} for {when}")
                continue
            with snapshot.on_day(day) as then:
                reply.sentences.append(_metric(then, company, metric))
                if metric == "cash_runway_years" and when.is_latest:
                    reply.sentences += _guidance(snapshot, company)
            if when.is_latest and day < snapshot.as_of:
                reason = metrics_of(snapshot, {"company_key": company.key})["reason"]
                reply.warnings.append(f"stale: this was last known of {company} on {day}. Today {reason}")
    return reply


def _day_known(snapshot: Snapshot, company: Company, metric: str, when: When) -> date | None:
    """The last day on which the screen had the metric, for that period if one is asked for."""
    query = _HISTORY.format(_KNOWN_BY.get(metric, metric))
    rows = snapshot.rows(f"{query} AND company_key = $2", [snapshot.as_of, company.key])
    if not when.is_latest:
        end = when.day or Calendar.of(snapshot, company.key).end(when.year or 0, when.quarter or 4)
        if metric == "cash_runway_years":
            rows = [row for row in rows if abs(row["balance_sheet_date"] - end) <= SLACK]
        elif metric == "market_cap":
            rows = [row for row in rows if timedelta(0) <= end - row["quote_date"] <= SLACK]
        else:
            return end if any(row["valid_from"] <= end <= row["last_day"] for row in rows) else None
    return max((row["last_day"] for row in rows), default=None)


def _metric(snapshot: Snapshot, company: Company, metric: str) -> Sentence:
    key = {"company_key": company.key}
    row, known = metrics_of(snapshot, key), wording.metrics(snapshot, key)
    liquidity, burn, cap, runway, ratio = map(
        known.get, ("liquidity", "annual_burn", "market_cap", "cash_runway_years", "burn_to_cap_ratio")
    )
    sheet, quoted, bound = (
        row["balance_sheet_date"],
        row["quote_date"],
        "at least " * bool(row["liquidity_lower_bound"]),
    )
    basis = "the last four quarters'" if snapshot.settings["burn_basis"] == "ttm" else "four times the quarter's"
    name, its = called(company), whose(company)
    if metric == "market_cap":
        text, used = f"{its} market cap was {cap} on {quoted}.", [cap]
    elif metric == "below_cash":
        text = f"{name} {'traded' if row[metric] else 'did not trade'} below cash on {quoted}: its market cap was {cap}"
        text, used = f"{text}, against liquidity of {bound}{liquidity} on {sheet}.", [cap, liquidity]
    elif not row["annual_burn"]:
        text = (
            f"{name} generated cash from operations in the period to {sheet}, so it had no burn and no runway to count"
        )
        text, used = (
            f"{text}, and was outside the Danger Zone. Its liquidity was {bound}{liquidity}.",
            [burn, liquidity],
        )
    elif metric == "annual_burn":
        text, used = f"{its} burn was {burn} a year on {sheet}, which is {basis} operating cash outflow.", [burn]
    elif metric == "cash_runway_years":
        text = (
            f"{its} runway was {bound}{runway} on {sheet}: liquidity of {bound}{liquidity} over a burn of {burn} a year"
        )
        text, used = f"{text}, which is {basis} operating cash outflow.", [runway]
    elif metric == "burn_to_cap_ratio":
        text, used = f"{its} burn of {burn} a year was {ratio} of its market cap of {cap} on {quoted}.", [ratio]
    else:
        where = {True: "in", False: "not in", None: "possibly in"}[row[metric]]
        text = f"{name} was {where} the Danger Zone on {snapshot.as_of}: its runway was"
        text += f" {bound}{runway} on {sheet}, and its yearly burn {ratio} of its market cap on {quoted}."
        used = [runway, ratio]
    days = tuple(filter(None, [sheet, quoted, snapshot.as_of]))
    return Sentence(text=text, quantities=tuple(filter(None, used)), dates=days)


def _guidance(snapshot: Snapshot, company: Company) -> list[Sentence]:
    rows = snapshot.rows(
        "FROM gold.runway_guidance WHERE company_key = ? ORDER BY published_at DESC, statement_no LIMIT 1",
        [company.key],
    )
    return [
        Sentence.quoting(row["locator"], row["quote"], f"Its own guidance, of {row['published_at']}:") for row in rows
    ]


def _of_everyone(
    snapshot: Snapshot,
    wanted: list[str],
    limit: re.Match[str] | None,
    order: re.Match[str] | None,
    top: int,
    on: date | None,
) -> Reply | None:
    flags = [name for name in wanted if name in ("danger_zone", "below_cash")]
    numbers = [name for name in wanted if name not in flags]
    if numbers[1:] or bool(numbers) != bool(limit or order) or (on and on > snapshot.as_of):
        return None
    conditions, told = (
        list(flags),
        [{"danger_zone": "in the Danger Zone", "below_cash": "below cash"}[f] for f in flags],
    )
    assumed = []
    if limit:
        amount = (
            1.0
            if limit["n"].lower() in ("a", "an", "one")
            else float(limit["n"] if limit["n"][0].isdigit() else count_of(limit["n"]))
        )
        is_under = limit["side"].lower().startswith(("less", "fewer", "under", "below"))
        years = amount / (12 if limit["unit"].lower() == "month" else 1)
        # More securities could lengthen a runway that is only a lower bound.
        conditions += [
            f"cash_runway_years < {years} AND NOT liquidity_lower_bound" if is_under else f"cash_runway_years > {years}"
        ]
        assumed = [
            Quantity.assumed(
                "limit", amount, f"{limit['unit'].lower()}{'s' * (amount != 1)}", "the question's", threshold=True
            )
        ]
        told.append(f"with a runway {'under' if is_under else 'over'} {assumed[0]}")
    if order and order["low"] and numbers == ["cash_runway_years"]:
        conditions.append("NOT liquidity_lower_bound")
    ranked = numbers[0] if numbers else "cash_runway_years"
    # The day is the last on which the screen knew this of most companies.
    days = snapshot.rows(
        f"SELECT max(last_day) AS day FROM ({_HISTORY.format(wanted[0])}) GROUP BY company_key", [snapshot.as_of]
    )
    if not days:
        return Reply(queries=[ran("metrics", f"{wanted[0]} of every company", [], covered=False)])
    day = on or median_low(row["day"] for row in days)
    with snapshot.on_day(day) as then:
        query = f"FROM gold.semper_maior_metrics WHERE {' AND '.join([*conditions, f'{wanted[0]} IS NOT NULL'])}"
        rows = then.rows(f"{query} ORDER BY {ranked} {'DESC' if order and not order['low'] else ''} NULLS LAST, ticker")
        companies = [Company(row["company_key"], row["ticker"], row["company"]) for row in rows]
        details = [_metric(then, company, numbers[0] if numbers else flags[0]) for company in companies[:top]]
        [unknown] = then.rows(
            f"SELECT count(*) FILTER ({wanted[0]} IS NULL) AS n, count(*) AS total FROM gold.semper_maior_metrics"
        )
    reply = Reply(details, queries=[ran("metrics", f"{query}, as of {day}", rows)])
    if details and told:
        count = Quantity.counted("companies", (company.ticker or called(company) for company in companies))
        text = (
            f"On {day} the screen had {count} {'companies' if rows[1:] else 'company'} "
            f"{listed(told)}: {listed(count.members or ())}."
        )
        reply.sentences.insert(
            0, Sentence(text=text, quantities=(count, *assumed, *details[0].quantities), dates=(day,))
        )
    if day < snapshot.as_of and not on:
        reply.warnings.append(
            f"stale: the screen last knew this of most companies on {day}, so the answer is of that day"
        )
    if "NOT liquidity_lower_bound" in query:
        reply.warnings.append("a company whose liquidity is only a lower bound is left out")
    if unknown["n"]:
        reply.warnings.append(f"it was not known for {unknown['n']:,} of the screen's {unknown['total']:,} companies")
    return reply
