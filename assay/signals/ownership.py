"""Which specialists hold a company, by their latest public 13Fs."""

from collections.abc import Collection, Iterator
from typing import Any

import pandas as pd

from assay.signals.timelines import STEP, turning_days, valid_on


def portfolios(reports: pd.DataFrame, specialists: Collection[str]) -> pd.DataFrame:
    """The days on which each 13F table was part of its manager's latest portfolio."""
    on_roster = reports[reports.manager_cik.isin(specialists)].assign(accession=reports.accession.fillna(""))
    rows = [row for _, filed in on_roster.groupby("manager_cik") for row in _intervals(filed)]
    return pd.DataFrame(rows, columns=["manager_cik", "doc_id", "period_end", "valid_from", "valid_to"])


def _intervals(filed: pd.DataFrame) -> Iterator[tuple[Any, ...]]:
    ordered: list[Any] = list(filed[filed.has_table].sort_values(["valid_from", "accession", "doc_id"]).itertuples())
    tables = [table._replace(amendment=_amendment(table, filed)) for table in ordered]
    # On one day an original comes before its amendments, whatever their accession numbers.
    tables.sort(key=lambda table: (table.valid_from, table.amendment != "original"))
    portfolio: list[Any] = []
    for table in tables:
        if portfolio and table.period_end < portfolio[0].period_end:
            continue
        adds = table.amendment in ("new holdings", "unstated")
        if adds and portfolio and table.period_end > portfolio[0].period_end:
            continue  # An addition to a report that is not on hand is no portfolio.
        if not adds:
            yield from (_row(held, table.valid_from) for held in portfolio if held.valid_from < table.valid_from)
            portfolio = []
        # The same filing can arrive both as a submission and as a bare table.
        if not table.accession or table.accession not in (held.accession for held in portfolio):
            portfolio.append(table)
    yield from (_row(held, None) for held in portfolio)


def _amendment(table: Any, filed: pd.DataFrame) -> str:
    """A bare table cannot say that it is an amendment, or of which type. Its cover page can."""
    covers = filed[~filed.has_table & (filed.period_end == table.period_end)]
    same = covers.accession == table.accession if table.accession else covers.valid_from == table.valid_from
    return str(covers[same].amendment.iloc[0] if same.sum() == 1 else table.amendment)


def _row(table: Any, valid_to: pd.Timestamp | None) -> tuple[Any, ...]:
    return table.manager_cik, table.doc_id, table.period_end, table.valid_from, valid_to


def holder_steps(positions: pd.DataFrame) -> pd.DataFrame:
    days = turning_days(positions)
    held = valid_on(days, positions).sort_values(["manager_cik", "terms"]).groupby(STEP)
    counts = held.agg(holders=("manager_cik", "nunique"), holder_terms=("terms", " ".join))
    return days.merge(counts.reset_index(), on=STEP, how="left")
