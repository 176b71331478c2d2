"""A table that ties CUSIPs or CIKs to tickers, such as the SEC's fails-to-deliver files."""

from assay.model.identifiers import as_cusip
from assay.model.parsed import Identity
from assay.parsers.draft import Draft
from assay.parsers.sheet import Layout, Sheet

LAYOUT = Layout(
    "securities",
    columns={"cusip": [], "ticker": ["symbol"], "cik": [], "name": ["company", "company name", "issuer"]},
    needs=[{"cusip", "ticker"}, {"cusip", "cik"}],
)


def _read(draft: Draft, sheet: Sheet) -> None:
    securities = {}
    for row in sheet.rows():
        with row.checked():
            # Such lists hold trailer lines, and securities with no symbol.
            if (cusip := row.text("cusip")) and (row.text("ticker") or row.text("cik")):
                securities[as_cusip(cusip), *row.company(draft)] = row.text("name")
    for (cusip, cik, ticker), name in securities.items():
        draft.add(Identity, cusip=cusip, cik=cik, ticker=ticker, name=name, stated_on=draft.stated_on)


PARSER = LAYOUT.parser("1", _read)
