"""A person's table of what names stand for: a company, a drug, or nobody."""

from assay.model.identity import NOBODY, Override
from assay.parsers.draft import Draft
from assay.parsers.sheet import Layout, Row, Sheet, read_rows

LAYOUT = Layout(
    "overrides",
    columns={
        "name": ["alias", "sponsor"],
        "to_company": ["to ticker", "to cik", "is company"],
        "to_drug": ["is drug"],
    },
    needs=[{"name", "to_company"}, {"name", "to_drug"}],
)


def _read(draft: Draft, sheets: list[Sheet]) -> None:
    def read(row: Row) -> None:
        said = {kind: target for kind in ("company", "drug") if (target := row.text(f"to_{kind}"))}
        if not said:
            raise ValueError(f"it names no company or drug. To unlink the name, write {NOBODY}")
        for kind, target in said.items():
            draft.add(
                Override,
                name=row.need("name"),
                kind=kind,
                target=None if target.lower() == NOBODY else target,
                locator=draft.row_locator(),
            )

    read_rows(draft, sheets, Override, read)


PARSER = LAYOUT.parser("1", _read)
