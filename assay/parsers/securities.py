"""A table that ties CUSIPs or CIKs to tickers, such as the SEC's fails-to-deliver files."""

from assay.model.identifiers import as_cusip
from assay.model.parsed import Identity
from assay.parsers.draft import Draft
from assay.parsers.sheet import Layout, Row, Sheet, read_rows
from assay.parsers.sieve import Claim, Skip

LAYOUT = Layout(
    "securities",
    columns={"cusip": [], "ticker": ["symbol"], "cik": [], "name": ["company", "company name", "issuer"]},
    needs=[{"cusip", "ticker"}, {"cusip", "cik"}],
)


def _read(draft: Draft, sheets: list[Sheet]) -> None:
    def read(row: Row) -> None:
        # Such lists hold trailer lines, and securities with no symbol.
        if not (row.text("cusip") and (row.text("ticker") or row.text("cik"))):
            raise Skip
        cusip, (cik, ticker) = as_cusip(row.need("cusip")), row.company(draft)
        known = {"cusip": cusip, "cik": cik, "ticker": ticker, "name": row.text("name")}
        draft.add(Identity, Claim((cusip, cik, ticker), "cusip", cusip), stated_on=draft.stated_on, **known)

    read_rows(draft, sheets, Identity, read)


PARSER = LAYOUT.parser("1", _read)
