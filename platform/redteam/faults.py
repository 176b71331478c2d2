"""The faults. Each spoils one run of the real pipeline, in its files or in its memory, and no check is told."""

import json
import re
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from datetime import timedelta
from typing import Any
from unittest.mock import patch

import pandas as pd
import pyarrow as pa

from assay.demo.datasets import companyfacts
from assay.demo.universe import TODAY, DemoFile, universe
from assay.model.metadata import Metadata
from assay.model.table import Table
from assay.store import history
from assay.store.home import Home

VICTIM, OTHER = [company for company in universe() if company.quarters[-1].operating_cash_flow < 0][:2]
QUARTER = VICTIM.quarters[-1]
REPORT = f"filings/{VICTIM.ticker}_10-Q_{QUARTER.end}.htm"
_WRITERS = ("assay.store.loading", "assay.store.derivation")


@dataclass
class Scene:
    """A scratch store, and the files that are about to be imported into it."""

    home: Home
    news: dict[str, DemoFile]
    patches: ExitStack

    def edit(self, name: str, old: str, new: str) -> None:
        self.news[name] = self.news[name]._replace(text=self.news[name].text.replace(old, new))

    def add(self, name: str, text: str) -> None:
        self.news[name] = DemoFile(name, text, Metadata())

    def spoil(self, name: str, change: Callable[[pd.DataFrame], pd.DataFrame]) -> None:
        """Change a table's rows between the code that makes them and the code that stores them."""

        def write(con: Any, table: Table, rows: pa.Table | pd.DataFrame, *more: Any) -> None:
            if table.name == name and len(rows):
                rows = change(rows.to_pandas() if isinstance(rows, pa.Table) else rows.copy())
            history.write_history(con, table, rows, *more)

        for writer in _WRITERS:
            self.patches.enter_context(patch(f"{writer}.write_history", write))

    def set(
        self, name: str, where: Callable[[pd.DataFrame], pd.Series], **values: Callable[[pd.DataFrame], Any]
    ) -> None:
        self.spoil(
            name, lambda rows: rows.assign(**{c: rows[c].mask(where(rows), new(rows)) for c, new in values.items()})
        )


def _latest(measure: str) -> Callable[[pd.DataFrame], pd.Series]:
    return lambda rows: (
        (rows.company_key == VICTIM.cik) & (rows.measure == measure) & (rows.period_end == str(QUARTER.end))
    )


def _reported_cash(rows: pd.DataFrame) -> pd.Series:
    return (rows.subject == f"cik:{VICTIM.cik}") & (rows["item"] == "cash")


def dropped_row(scene: Scene) -> None:
    """One company of 50 silently falls out of the metrics."""
    scene.spoil("metrics", lambda rows: rows[rows.company_key != VICTIM.cik])


def dropped_quote(scene: Scene) -> None:
    """One price of 50 is lost between the parser and the store."""
    scene.spoil("quotes", lambda rows: rows[rows.subject != f"ticker:{VICTIM.ticker}"])


def sign_flip(scene: Scene) -> None:
    """Burn-to-cap changes its sign in memory."""
    scene.spoil("metrics", lambda rows: rows.assign(burn_to_cap_ratio=-rows.burn_to_cap_ratio))


def wrong_formula(scene: Scene) -> None:
    """Runway is computed from three quarters of burn in place of four, which gives plausible numbers."""
    scene.spoil("metrics", lambda rows: rows.assign(cash_runway_years=rows.cash_runway_years * 4 / 3))


def scale_error(scene: Scene) -> None:
    """One company's liquidity is multiplied by 1,000."""
    scene.set("facts", _latest("liquidity"), value=lambda rows: rows.value * 1000)


def duplicate(scene: Scene) -> None:
    """One fact is written twice."""
    scene.spoil("facts", lambda rows: pd.concat([rows, rows[_latest("cash")(rows)]]))


def year_to_date_as_quarter(scene: Scene) -> None:
    """Nine months of cash flow are taken for the third quarter."""
    nine_months = sum(quarter.operating_cash_flow for quarter in VICTIM.quarters[-3:]) * 1000.0
    scene.set(
        "quarters",
        _latest("operating_cash_flow"),
        value=lambda _: nine_months,
        terms=lambda rows: rows.terms.str.split().str[0],
    )


def future_fact(scene: Scene) -> None:
    """A balance sheet counts from the quarter's end, weeks before it was filed."""
    scene.set("facts", _latest("liquidity"), valid_from=lambda rows: rows.period_end)


def swapped_companies(scene: Scene) -> None:
    """Two companies get each other's facts."""
    scene.spoil("facts", lambda rows: rows.replace({"company_key": {VICTIM.cik: OTHER.cik, OTHER.cik: VICTIM.cik}}))


def changed_bronze_byte(scene: Scene) -> None:
    """One bit flips in a raw file that was imported earlier."""
    path = min((scene.home.bronze / "files").glob("*/*"))
    data = path.read_bytes()
    path.write_bytes(data[:-1] + bytes([data[-1] ^ 1]))


def wrong_page(scene: Scene) -> None:
    """A cash balance is cited to the page of risk factors."""
    scene.set("figures", _reported_cash, locator=lambda rows: rows.doc_id + "#p2")


def lost_column(scene: Scene) -> None:
    """The metrics lose their market cap column."""
    scene.spoil("metrics", lambda rows: rows.drop(columns="market_cap"))


def refusal_as_zero(scene: Scene) -> None:
    """A price that the service refused is stored as zero."""
    scene.set(
        "quotes", lambda rows: rows.subject == f"ticker:{VICTIM.ticker}", value=lambda _: 0.0, printed=lambda _: "0"
    )


def unknown_as_zero(scene: Scene) -> None:
    """Where no 13F was on hand, the count of specialists is stored as zero."""
    scene.spoil("metrics", lambda rows: rows.fillna({"specialist_count": 0, "ownership_tier": 0}))


def stale_source(scene: Scene) -> None:
    """Prices stop arriving."""
    del scene.news["prices.csv"]


def filers_scale_error(scene: Scene) -> None:
    """A filer tags thousands as millions."""
    scene.edit(REPORT, 'scale="3"', 'scale="6"')


def refused_price(scene: Scene) -> None:
    """A price file holds its service's refusal in place of one price."""
    scene.add("prices.csv", re.sub(rf"(?<={VICTIM.ticker},).*", "Too Many Requests", scene.news["prices.csv"].text))


def future_row(scene: Scene) -> None:
    """A user's table gives a balance for a quarter that had not ended when it was filed."""
    rows = (f"{VICTIM.ticker},inventory,{end},5000000,{TODAY}" for end in (QUARTER.end, "2025-12-31", "2026-03-31"))
    scene.add("facts.csv", "\n".join(["ticker,measure,end,value,filed", *rows]))


def drifted_source(scene: Scene) -> None:
    """Companyfacts stops saying when its rows were filed."""
    scene.add("companyfacts.json", companyfacts(VICTIM).text.replace('"filed"', '"received"'))


def sources_disagree(scene: Scene) -> None:
    """Companyfacts has another cash balance than the filing that it names."""
    row = {"end": QUARTER.end, "val": QUARTER.cash * 2000, "accn": VICTIM.accession(QUARTER.filed), "form": "10-Q"}
    cash = {
        "CashAndCashEquivalentsAtCarryingValue": {
            "units": {"USD": [row | {"fy": 2025, "fp": "Q3", "filed": QUARTER.filed}]}
        }
    }
    body = {"cik": int(VICTIM.cik), "entityName": VICTIM.name, "facts": {"us-gaap": cash}}
    scene.add("companyfacts.json", json.dumps(body, default=str))


def mislabelled_quarter(scene: Scene) -> None:
    """A user's table gives nine months of cash flow as the third quarter."""
    nine_months = sum(quarter.operating_cash_flow for quarter in VICTIM.quarters[-3:]) * 1000
    start = VICTIM.quarters[-2].end + timedelta(days=1)
    row = f"{VICTIM.ticker},operating_cash_flow,{start},{QUARTER.end},{nine_months},{TODAY}"
    scene.add("facts.csv", f"ticker,measure,start,end,value,filed\n{row}\n")


# Assay's own mistakes must stop publication. A source's must be put before a person, while the rest proceeds.
OF_THE_PLATFORM = [
    dropped_row, dropped_quote, sign_flip, wrong_formula, scale_error, duplicate, year_to_date_as_quarter, future_fact,
    swapped_companies, changed_bronze_byte, wrong_page, lost_column, refusal_as_zero, unknown_as_zero,
]  # fmt: skip
OF_A_SOURCE = [
    stale_source,
    refused_price,
    future_row,
    drifted_source,
    filers_scale_error,
    sources_disagree,
    mislabelled_quarter,
]
FAULTS = {fault.__name__: fault for fault in OF_THE_PLATFORM + OF_A_SOURCE}
