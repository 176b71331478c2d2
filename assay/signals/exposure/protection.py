"""What keeps copies of one brand off the market, and until when."""

import re
from collections.abc import Iterable, Sequence
from datetime import date, timedelta
from typing import Any, NamedTuple

from dateutil.relativedelta import relativedelta

# Each exclusivity that can bar a whole product, and its years. The others (I, M, D, NPP) cover words on the label,
# which a generic can leave out.
_BARS = {
    "NCE": ("new chemical entity", None),
    "GAIN": ("antibiotic", None),
    "ODE": ("orphan", 7),
    **dict.fromkeys(["NP", "NC", "NDF", "NE", "NR"], ("new product", 3)),
}
_SIX_MONTHS = range(178, 187)
_SLACK = timedelta(days=31)
_PATENTS = {"substance": "substance patent", "product": "formulation patent", "use": "use patent"}
# Insulins and other products that were approved as drugs keep those numbers, and get no twelve years.
_BIOLOGIC_NUMBERS = ("1", "7")


class End(NamedTuple):
    day: date
    basis: str
    row: Any


class Cover(NamedTuple):
    """The ends of a brand's protections, and among them the one that counts as its loss of exclusivity."""

    loss: End | None
    substance: Sequence[End] = ()
    patents: Sequence[End] = ()
    exclusivities: Sequence[End] = ()


def last(ends: Iterable[End | None]) -> End | None:
    return max(filter(None, ends), key=lambda end: (end.day, end.basis, end.row.locator), default=None)


def years_after(day: date, years: int) -> date:
    return day + relativedelta(years=years)


def drug_cover(listed: list[Any], approved_on: date | None) -> Cover:
    """A patent on the substance is the hardest to design around, so later ones count only where there is none."""
    patents = _patents([row for row in listed if row.kind != "exclusivity"])
    substance = [end for end in patents if end.basis.startswith(_PATENTS["substance"])]
    granted = [row for row in listed if row.kind == "exclusivity"]
    patent = last(substance) or last(end._replace(basis=f"last patent: {end.basis}") for end in patents)
    exclusivities = [End(row.expires_on, row.code, row) for row in granted]
    return Cover(last([patent, *_bars(granted, approved_on)]), substance, patents, exclusivities)


def _patents(rows: list[Any]) -> list[End]:
    """One end for each patent that is not being delisted. Its *PED row has no flags, and takes those of the patent."""
    delisted = {(row.application_no, row.product_no, row.code) for row in rows if row.delisted}
    by_number: dict[str, list[Any]] = {}
    for row in rows:
        if (row.application_no, row.product_no, row.code) not in delisted:
            by_number.setdefault(row.code, []).append(row)
    ends = []
    for number, alike in by_number.items():
        kinds = {row.kind for row in alike}
        name = next((name for kind, name in _PATENTS.items() if kind in kinds), "patent")
        row = max(alike, key=lambda row: row.expires_on)
        ends.append(
            End(row.expires_on, f"{name} {number}" + " with pediatric extension" * (row.kind == "pediatric"), row)
        )
    return ends


def _bars(granted: list[Any], approved_on: date | None) -> list[End]:
    """One that began after the brand's first approval protects only a later use or form."""
    bars = []
    for row in granted:
        name, years = _BARS.get(re.split(r"[-*]", row.code)[0], (None, None))
        if name and (not years or (approved_on and row.expires_on <= years_after(approved_on, years) + _SLACK)):
            bars.append(End(row.expires_on, f"{name} exclusivity", row))
    return bars + [
        End(row.expires_on, f"{bar.basis} with pediatric extension", row)
        for row in granted
        for bar in bars
        if row.code == "PED" and (row.expires_on - bar.day).days in _SIX_MONTHS
    ]


def biologic_cover(products: list[Any], first: Any | None) -> Cover:
    """`first` is the holder's first licence for the molecule, as a new brand or form does not restart the clock."""
    stated = last(
        End(row.exclusive_until, "biologic's twelve years, as the Purple Book states", row)
        for row in products
        if row.exclusive_until
    )
    if not stated and first and first.application_no.startswith(_BIOLOGIC_NUMBERS):
        stated = End(years_after(first.approved_on, 12), "biologic's twelve years, counted from first licensure", first)
    loss = stated and stated._replace(basis=f"{stated.basis}; its patents are not counted")
    orphan = [End(row.orphan_until, "orphan", row) for row in products if row.orphan_until]
    return Cover(loss, exclusivities=[*filter(None, [stated]), *orphan])
