"""Who the demo's companies are, and what is true of them. Money is in thousands of dollars, as filings print it."""

from dataclasses import dataclass
from datetime import date, timedelta
from itertools import product
from typing import NamedTuple

import numpy as np

from assay.model.metadata import Metadata

SEED = 42
TODAY = date(2026, 1, 5)
QUARTER_ENDS = [
    date(year, month, day) for year in (2024, 2025) for month, day in ((3, 31), (6, 30), (9, 30), (12, 31))
][:-1]

_COMPANIES = 50
_STEMS = ["Alder", "Brin", "Calyx", "Dorran", "Elvo", "Fenn", "Galda", "Halcy", "Istra", "Jovel"]
_ENDINGS = [
    ("ica", "Therapeutics"),
    ("ovia", "Biosciences"),
    ("entis", "Pharma"),
    ("amar", "Oncology"),
    ("ulex", "Bio"),
]
_FUND_NAMES = ["Quillon", "Rushmere", "Sallow", "Tarnhill", "Umbrel", "Vantrel", "Wrenfield", "Yarrowby"]
# The SEC has given out no CIK this high.
FUNDS = {f"{9_900_000_001 + n}": f"{name} Capital" for n, name in enumerate(_FUND_NAMES)}


class DemoFile(NamedTuple):
    name: str
    text: str
    metadata: Metadata


class Quarter(NamedTuple):
    end: date
    filed: date
    cash: int
    securities: int
    revenue: int
    research: int
    operating_cash_flow: int
    market_cap: int

    @property
    def form(self) -> str:
        return "10-K" if self.end.month == 12 else "10-Q"


@dataclass(frozen=True)
class Company:
    number: int
    name: str
    ticker: str
    shares: int
    quarters: list[Quarter]
    holders: list[str]
    has_cvr: bool
    has_mae: bool
    restates: bool
    """Whether it later amends its second quarter of 2025, which had understated the cash used in operations."""

    @property
    def cik(self) -> str:
        return str(9_800_000_001 + self.number)

    @property
    def cusip(self) -> str:
        """From the range that is reserved for private use."""
        return f"990{self.number:03}100"

    def accession(self, filed: date) -> str:
        return f"{self.cik}-{filed:%y}-{filed:%j}001"


def universe() -> list[Company]:
    random = np.random.default_rng(SEED)
    liquidity = random.lognormal(4.8, 0.9, _COMPANIES).clip(20, 800) * 1000

    def share(fraction: float) -> list[bool]:
        return [bool(rank < round(fraction * _COMPANIES)) for rank in random.permutation(_COMPANIES)]

    specialists = np.where(share(0.4), 0, random.poisson(3, _COMPANIES).clip(1, 8))
    cvr, mae, restates, profitable = share(0.28), share(0.62), share(0.06), share(0.06)
    return [
        Company(
            number=n,
            name=f"{stem}{ending} {trade}, Inc.",
            ticker=f"Z{stem[:2]}{ending[:2]}".upper(),
            shares=int(random.integers(15_000_000, 90_000_000)),
            quarters=quarters(random, liquidity[n], profitable[n]),
            holders=sorted(map(str, random.choice(list(FUNDS), specialists[n], replace=False))),
            has_cvr=cvr[n],
            has_mae=mae[n],
            restates=restates[n],
        )
        for n, (stem, (ending, trade)) in enumerate(product(_STEMS, _ENDINGS))
    ]


def quarters(random: np.random.Generator, liquidity: float, profitable: bool) -> list[Quarter]:
    """Drawn backwards from the latest, so that each quarter's cash flow explains the change in liquidity."""
    burn = liquidity / (4 * random.lognormal(0.85, 0.55))
    cap = liquidity * random.lognormal(0.6, 0.7)
    invested = random.choice([0, random.uniform(0.3, 0.8)], p=[0.2, 0.8])
    partnered = random.choice([0.0, random.uniform(0.05, 0.4)])
    quarters = []
    for end in reversed(QUARTER_ENDS):
        flow = round(
            min(burn, liquidity / 12) * random.uniform(0.5, 1) if profitable else -burn * random.uniform(0.85, 1.15)
        )
        revenue = round(burn * (3 if profitable else partnered) * random.uniform(0.9, 1.1))
        securities = round(liquidity * invested)
        filed = end + timedelta(days=int(random.integers(35, 44)) + 25 * (end.month == 12))
        filed -= timedelta(days=max(0, filed.weekday() - 4))
        research = round(0.7 * (revenue - flow))
        quarters.append(
            Quarter(end, filed, round(liquidity) - securities, securities, revenue, research, flow, round(cap))
        )
        liquidity, burn, cap = round(liquidity) - flow, burn * 0.96, cap * random.lognormal(0.04, 0.18)
    return quarters[::-1]
