"""Form 13F: the cover page and the table of holdings, together or apart."""

import re
from contextlib import suppress
from datetime import date, datetime
from statistics import median
from typing import Annotated, Literal

from lxml import etree
from pydantic import BeforeValidator, Field

from assay.model.errors import Unreadable
from assay.model.identifiers import as_cusip
from assay.model.metadata import Metadata
from assay.model.numbers import read_number
from assay.model.parsed import Holding, HoldingsReport
from assay.parsers.content import Content, child_text, one_line, parse_xml
from assay.parsers.contract import Contract, Records, Shape
from assay.parsers.draft import Draft, Parser, Source
from assay.parsers.sieve import RawRow

VERSION = "1"
SOURCE = "EDGAR 13F"

_IN_DOLLARS_SINCE = date(2023, 1, 3)
_NOT_COMMON = re.compile(
    r"^\W*W\b|\b(?:WTS?|WARRANTS?|W EXP|RIGHTS?|RTS?|CVR|PFD|PREF\w*|NOTES?|DEBT|DBCV|SDCV|BONDS?)\b|^UNITS?\b", re.I
)


_Amount = Annotated[str, Field(pattern=r"^\d[\d,]*(\.\d*)?$")]
_ANY_CASE = BeforeValidator(str.upper)


class _Cover(Shape):
    once, unread = True, None
    periodOfReport: str
    amendmentType: Annotated[Literal["", "RESTATEMENT", "NEW HOLDINGS"], _ANY_CASE] = ""


class _Holding(Shape):
    unread = "figi investmentDiscretion otherManager Sole Shared None"
    nameOfIssuer: str
    titleOfClass: str
    cusip: str
    value: _Amount
    sshPrnamt: _Amount
    sshPrnamtType: Annotated[Literal["SH", "PRN"], _ANY_CASE]
    putCall: Annotated[Literal["", "PUT", "CALL"], _ANY_CASE] = ""


_COLUMNS = tuple(_Holding.model_fields)


class _Table(Shape):
    once, unread = True, None
    infoTable: object


def _fields(element: etree._Element) -> dict[str, str]:
    """The text of the first innermost element of each name."""
    leaves = [leaf for leaf in element.iterdescendants(etree.Element) if not len(leaf)]
    return {leaf.tag.rpartition("}")[2]: one_line(leaf.text or "") for leaf in reversed(leaves)}


def records(roots: list[etree._Element]) -> Records:
    for root in roots:
        if root.tag.endswith("edgarSubmission"):
            yield _Cover, [_fields(root)]
        else:
            # A table may be empty, but its rows must not go by another name.
            yield _Table, [{row.tag.rpartition("}")[2]: row for row in root.iterchildren(etree.Element)}][: len(root)]
            yield _Holding, [_fields(row) for row in root.iter("{*}infoTable")]


def is_xml(markup: str) -> bool:
    return bool(re.search(r"<(?:\w+:)?(?:informationTable|edgarSubmission)[\s>]", markup[:2048]))


def is_cover(content: Content) -> bool:
    return content.first_tag == "edgarsubmission" and "thirteenffiler" in content.head


def is_table(content: Content) -> bool:
    return content.first_tag == "informationtable"


def lent_by_cover(content: Content) -> Metadata:
    """What a cover page says of the table that lies beside it. A cover at fault is reported by its own parse."""
    cover = parse_xml(content.text)
    try:
        return _cover_metadata(cover).over(Metadata(published=_signed_on(cover)))
    except ValueError:
        return Metadata()


def _cover_metadata(cover: etree._Element) -> Metadata:
    manager = cover.find(".//{*}filingManager")
    period = _day(child_text(cover, "periodOfReport") or child_text(cover, "reportCalendarOrQuarter"))
    return Metadata(
        cik=child_text(cover, "cik") or None,
        company=None if manager is None else child_text(manager, "name"),
        form=child_text(cover, "submissionType") or None,
        period=str(period) if period else None,
    )


def _signed_on(cover: etree._Element) -> date | None:
    return _day(child_text(cover, "signatureDate"))


def _day(text: str) -> date | None:
    return datetime.strptime(text, "%m-%d-%Y").date() if text else None


def read_report(source: Source, roots: list[etree._Element], header: Metadata) -> Draft:
    cover = next((root for root in roots if root.tag.endswith("edgarSubmission")), None)
    tables = [root for root in roots if root is not cover]
    draft = Draft(source, "13f", header if cover is None else header.over(_cover_metadata(cover)))
    draft.signed_on = None if cover is None else _signed_on(cover)
    known = draft.metadata
    if not known.cik or not known.period_end:
        raise Unreadable(
            "a 13F table does not say whose it is or for when. Give --cik, --period (a date) and --published, "
            "or import it from one folder with its cover page"
        )
    amendment = "" if cover is None else child_text(cover, "amendmentType").lower()
    if amendment not in ("restatement", "new holdings") and (amendment or (known.form or "").endswith("/A")):
        amendment = "unstated"
        draft.notes.append("is an amendment of no stated type: it adds holdings unless its cover page says otherwise")
    draft.add(
        HoldingsReport,
        manager_cik=known.cik,
        period_end=known.period_end,
        accession=known.accession,
        amendment=amendment or "original",
        has_table=bool(tables),
        valid_from=draft.published,
    )
    draft.identify()
    _add_holdings(draft, [row for table in tables for row in table.iter("{*}infoTable")])
    return draft


def _add_holdings(draft: Draft, rows: list[etree._Element]) -> None:
    holdings = [_fields(row) for row in rows]
    multiplier, published = _dollars_per_unit(draft, holdings), draft.published

    def read(row: RawRow) -> None:
        issuer, title, cusip, value, amount, amount_type, put_call = _cells(row.values)
        draft.cite(
            Holding,
            "sshPrnamt",
            len(_lead(holdings[int(row.key) - 1])),
            amount,
            cusip=as_cusip(cusip) if row.values["cusip"].strip("0") else "0" * 9,
            issuer=issuer,
            security="option" if put_call else "common" if _is_common(issuer, title, amount_type) else "other",
            market_value=read_number(value) * multiplier,
            valid_from=published,
        )

    listed = [
        RawRow(str(number), holding, _lead(holding) + " ".join(_cells(holding)[4:]).rstrip())
        for number, holding in enumerate(holdings, 1)
    ]
    draft.read(Holding, listed, read, rows_in=len(rows), shape=_Holding, number="sshPrnamt")


def _cells(holding: dict[str, str]) -> list[str]:
    return [holding.get(name, "") for name in _COLUMNS]


def _lead(holding: dict[str, str]) -> str:
    """A row's text, up to its number of shares."""
    return "{} | {} | {} | value {} | ".format(*_cells(holding))


def _is_common(issuer: str, title: str, amount_type: str) -> bool:
    # Some managers title every row "SH", and name the security after the issuer instead.
    security = issuer.partition(" - ")[2] or "".join(re.findall(r"\b(?:WTS?|WARRANTS?)\b", issuer, re.I))
    return amount_type.upper() == "SH" and not _NOT_COMMON.search(title) and not _NOT_COMMON.search(security)


def _dollars_per_unit(draft: Draft, holdings: list[dict[str, str]]) -> int:
    """Values were thousands until 2023. Some managers changed early or late, which the implied share prices show."""
    prices = []
    for holding in holdings:
        with suppress(KeyError, ValueError, ZeroDivisionError):
            if holding["sshPrnamtType"] == "SH":
                prices.append(read_number(holding["value"]) / read_number(holding["sshPrnamt"]))
    # A portfolio's middle share costs between $1 and $1,000. A handful of penny stocks proves nothing.
    if len(prices) >= 5:
        return 1000 if median(prices) < 1 else 1
    return 1000 if (draft.stated_on or draft.metadata.period_end or draft.published) < _IN_DOLLARS_SINCE else 1


PARSER = Parser(
    "13f",
    VERSION,
    lambda content: is_cover(content) or is_table(content),
    lambda source: [read_report(source, [parse_xml(source.content.text)], Metadata())],
    Contract(SOURCE, lambda content: records([parse_xml(content.text)])),
)
