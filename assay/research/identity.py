"""What a name stands for, and a person's word on it."""

import csv
import io

from assay.evidence.drugs import spelling
from assay.evidence.lookup import find_company
from assay.model.errors import AssayError
from assay.model.identity import NOBODY
from assay.model.metadata import Metadata
from assay.model.time import new_york_date, now
from assay.store.home import Home
from assay.store.snapshot import Row, Snapshot


def matches(snapshot: Snapshot, text: str) -> list[Row]:
    """The organisations whose name holds the text or whose company has it as a ticker, and the names of such drugs."""
    return snapshot.rows(
        """SELECT name, 'organisation' AS kind, company_key AS key, company AS stands_for, ticker, method
           FROM gold.organisations WHERE contains(lower(name), lower($1)) OR ticker = upper($1)
           UNION ALL
           SELECT name, kind, drug_key, drug, NULL, method FROM gold.drug_names
           WHERE drug_key IN (SELECT drug_key FROM gold.drug_names WHERE spelling = $2)
           ORDER BY stands_for NULLS LAST, name""",
        [text.strip(), spelling(text)],
    )


def override(home: Home, name: str, company: str | None, drug: str | None, who: str, reason: str) -> None:
    """Put it in bronze as a table of one row, such as a person could import. The next run applies it."""
    from assay.store import intake

    if company and company.lower() != NOBODY:
        with Snapshot(home) as snapshot:
            found = find_company(snapshot, company)
        company = found["cik"] or found["ticker"] or found["company"]
    moment = now()
    row = {"name": name, "to_company": company, "to_drug": drug, "reason": reason, "who": who, "at": moment.isoformat()}
    table = io.StringIO()
    csv.writer(table).writerows([row, row.values()])
    arrival = intake.Arrival(
        f"override by {who}".replace("/", " "), table.getvalue().encode, Metadata(published=new_york_date(moment))
    )
    for _, cause in intake.admit(home, [arrival]).rejected:
        raise AssayError(f"the override was not recorded: {cause}")
