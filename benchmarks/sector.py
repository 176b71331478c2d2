"""A seeded, fictional sector of any size, in the real formats. At 700 companies it is the reference size."""

import json
from collections import defaultdict
from collections.abc import Iterator
from datetime import date, timedelta
from itertools import islice, product
from random import Random
from string import ascii_uppercase

import numpy as np

from assay.demo import datasets
from assay.demo.filings import Report
from assay.demo.universe import FUNDS, QUARTER_ENDS, Company, DemoFile, Quarter, quarters
from assay.model.locator import SYNTHETIC_MARK
from assay.model.metadata import Metadata

REFERENCE, SEED = 700, 42
_RECENT_QUARTERS, _EARLY_QUARTERS, _COMPANIES_A_TABLE = 16, 171, 35
_SENTENCES_A_PARAGRAPH, _PARAGRAPHS_A_PAGE = 4, 4

_SUBJECTS = [
    *("Our lead candidate", "Our contract manufacturer", "A competing therapy", "Our intellectual property"),
    *("The enrollment of patients", "Our collaboration partner", "Our information systems", "Any future financing"),
    *("The supply of raw materials", "Our commercial organization", "A change in reimbursement", "Our sole facility"),
]
_EVENTS = [
    *("may fail to meet the standards that regulators apply", "could be delayed by events outside our control"),
    *("might cost considerably more than we have planned", "may become the subject of litigation or inquiry"),
    *("depends on third parties whom we do not direct", "could prove less durable than we now believe"),
]
_PLACES = ["the United States", "Europe", "Japan", "China", "Canada", "Brazil", "Australia", "other markets"]
_EFFECTS = [
    *("which would harm our business and our prospects", "and the price of our common stock could decline"),
    *("so that we would have to curtail our research", "and our insurance may not cover the resulting losses"),
    *("which could divert the attention of our management", "and we might be unable to find a replacement in time"),
]
_CONCEPTS = {
    "CashAndCashEquivalentsAtCarryingValue": 2.0,
    "MarketableSecuritiesCurrent": 6.0,
    "NetCashProvidedByUsedInOperatingActivities": -1.0,
    "NetIncomeLoss": -1.1,
    "ResearchAndDevelopmentExpense": 0.7,
    "Revenues": 0.2,
}
_OF_EARLY_YEARS = {"Assets": 9.0, "AccountsReceivableNetCurrent": 0.1}
_BALANCES = ("Cash", "Marketable", "Assets", "Accounts", "Entity")


def companies(count: int) -> list[Company]:
    """The first companies of a larger sector are those of a smaller one."""
    letters = ("".join(each) for each in product(ascii_uppercase, repeat=3))
    return [_company(number, name) for number, name in enumerate(islice(letters, count))]


def _company(number: int, letters: str) -> Company:
    random = np.random.default_rng([SEED, number])
    return Company(
        number=number,
        name=f"Zor{letters.lower()}ia Therapeutics, Inc.",
        ticker=f"Z{letters}",
        shares=int(random.integers(15_000_000, 90_000_000)),
        quarters=quarters(random, random.lognormal(4.8, 0.9) * 1000, profitable=number % 16 == 15),
        holders=sorted(map(str, random.choice(list(FUNDS), number % 5, replace=False))),
        has_cvr=False,
        has_mae=False,
        restates=False,
    )


def files(sector: list[Company]) -> Iterator[DemoFile]:
    """Each company's seven reports, two press releases and companyfacts, and the market's caps and 13Fs."""
    caps = [SYNTHETIC_MARK, "ticker,date,market_cap"]
    for company in sector:
        yield from (_LongReport(company, quarter, amended=False).file() for quarter in company.quarters)
        yield from (_release(company, quarter) for quarter in company.quarters[-2:])
        facts: defaultdict[str, defaultdict[str, list[object]]] = defaultdict(lambda: defaultdict(list))
        for concept, start, end, value, filed in _history(company, 0, _RECENT_QUARTERS, _CONCEPTS):
            row = {"end": end, "val": value, "accn": company.accession(filed), "form": "10-Q", "filed": filed}
            facts[concept]["shares" if concept.startswith("Entity") else "USD"].append(
                row | ({"start": start} if start else {})
            )
            if concept.startswith("Entity"):
                caps.append(
                    f"{company.ticker},{filed},{round(value * company.quarters[0].market_cap * 1000 / company.shares)}"
                )
        body = {"note": SYNTHETIC_MARK, "cik": int(company.cik), "entityName": company.name}
        body["facts"] = {"us-gaap": {concept: {"units": units} for concept, units in facts.items()}}
        yield DemoFile(f"companyfacts/CIK{company.cik}.json", json.dumps(body, default=str), Metadata())
    yield DemoFile("caps.csv", "\n".join(caps) + "\n", Metadata())
    yield from datasets.market_files(sector)
    yield from datasets.holdings_reports(sector)


def early_years(sector: list[Company]) -> Iterator[DemoFile]:
    """Tables of facts from further back, which bring the store's facts to ten times as many."""
    for first in range(0, len(sector), _COMPANIES_A_TABLE):
        lines = [
            f"{company.cik},{concept},{start or ''},{end},{value},{filed}"
            for company in sector[first : first + _COMPANIES_A_TABLE]
            for concept, start, end, value, filed in _history(
                company, _RECENT_QUARTERS, _EARLY_QUARTERS, _CONCEPTS | _OF_EARLY_YEARS
            )
        ]
        text = "\n".join([SYNTHETIC_MARK, "cik,measure,start,end,value,filed", *lines, ""])
        yield DemoFile(f"facts/{first}.csv", text, Metadata())


def next_report(company: Company) -> DemoFile:
    """An amendment of the latest quarter, in which less cash is left."""
    last = company.quarters[-1]
    return _LongReport(company, last._replace(cash=last.cash * 4 // 5), amended=True).file()


def _history(
    company: Company, skipped: int, count: int, concepts: dict[str, float]
) -> Iterator[tuple[str, date | None, date, int, date]]:
    """Quarters before the first report, the latest first. A company that burns much of its cap often sells shares."""
    random, first = Random(f"{SEED} {company.number} {skipped}"), company.quarters[0]
    burn, shares = abs(first.operating_cash_flow) * 1000, company.shares
    end = QUARTER_ENDS[0]
    for back in range(skipped + count):
        end = _first_day(end) - timedelta(days=1)
        if back < skipped:
            continue
        if not skipped and random.random() < 1.5 * burn / first.market_cap / 1000:
            shares = round(shares / random.uniform(1.1, 1.4))
        values = {concept: round(burn * times * random.uniform(0.9, 1.1)) for concept, times in concepts.items()}
        for concept, value in (values | {"EntityCommonStockSharesOutstanding": shares}).items():
            yield (
                concept,
                None if concept.startswith(_BALANCES) else _first_day(end),
                end,
                value,
                end + timedelta(days=40),
            )


def _first_day(quarter_end: date) -> date:
    return date(quarter_end.year, quarter_end.month - 2, 1)


def _prose(company: Company, quarter: Quarter, topic: str, pages: int) -> list[str]:
    """Pages of some 2,400 characters. One sentence in fifty is new in each quarter."""

    def sentence(place: int) -> str:
        edition = (place * 7 + quarter.end.toordinal() // 91) // 50
        random = Random(f"{SEED} {company.number} {topic} {place} {edition}")
        subject, event, where, effect = map(random.choice, (_SUBJECTS, _EVENTS, _PLACES, _EFFECTS))
        return f"{subject} in {where} {event} over the next {random.randint(2, 36)} months, {effect}."

    sentences = map(sentence, range(pages * _PARAGRAPHS_A_PAGE * _SENTENCES_A_PARAGRAPH))
    return [
        "\n".join(f"<p>{' '.join(islice(sentences, _SENTENCES_A_PARAGRAPH))}</p>" for _ in range(_PARAGRAPHS_A_PAGE))
        for _ in range(pages)
    ]


def _outlook(company: Company, quarter: Quarter) -> str:
    year = quarter.end.year
    return (
        f"<p>We expect our cash to fund our operations into the second half of {year + 2}. We expect to report topline "
        f"data from our Phase 2 trial of {company.ticker}-101 in the first half of {year + 1}."
        " Tariffs on imported ingredients could raise our costs.</p>"
    )


class _LongReport(Report):
    def discussion(self) -> list[str]:
        risks, analysis = super().discussion()
        more_risks, more_analysis = (_prose(self.company, self.quarter, *part) for part in (("risk", 6), ("md&a", 2)))
        return [risks, *more_risks, analysis + _outlook(self.company, self.quarter), *more_analysis]


def _release(company: Company, quarter: Quarter) -> DemoFile:
    pages = [
        f"<h1>{company.name} Reports Results</h1>{_outlook(company, quarter)}",
        *_prose(company, quarter, "news", 4),
    ]
    body = '\n<hr style="page-break-after:always"/>\n'.join(pages[: 4 + quarter.end.month % 2])
    said = Metadata(cik=company.cik, form="EX-99.1", published=quarter.filed)
    return DemoFile(
        f"releases/{company.ticker}_{quarter.end}.htm",
        f"<!-- {SYNTHETIC_MARK} --><html><body>{body}</body></html>",
        said,
    )
