"""Drugs@FDA: three of its tab files, which join on the application's number, and openFDA's records of the same."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from typing import Any

from assay.model.fda import Product
from assay.model.metadata import Metadata
from assay.parsers.content import Content, one_line
from assay.parsers.contract import Contract, Shape
from assay.parsers.draft import Draft, Parser, Source
from assay.parsers.fda.tables import VERSION, add_once, each_row, has_header, padded, parser, strength
from assay.parsers.sheet import Layout, Row
from assay.parsers.sieve import RawRow, Skip


def _layout(name: str, *columns: str) -> Layout:
    return Layout(name, {column: [] for column in columns}, [set(columns)], month_first_if="ApplNo")


APPLICATIONS = _layout("drugsfda_applications", "ApplNo", "ApplType", "SponsorName")
PRODUCTS = _layout("drugsfda_products", "ApplNo", "Form", "Strength", "DrugName", "ActiveIngredient")
SUBMISSIONS = replace(
    _layout("drugsfda_approvals", "ApplNo", "SubmissionType", "SubmissionStatus", "SubmissionStatusDate"),
    dates=("SubmissionStatusDate",),
)
# The columns that mark each of the zip's other members.
_UNUSED = [
    {"ActionTypes_LookupID", "ActionTypes_LookupDescription"},
    {"ActionTypes_LookupID", "ApplNo"},
    {"ApplicationDocsID", "ApplNo"},
    {"ApplicationDocsType_Lookup_ID", "ApplicationDocsType_Lookup_Description"},
    {"MarketingStatusID", "ApplNo"},
    {"MarketingStatusID", "MarketingStatusDescription"},
    {"SubmissionClassCodeID", "SubmissionClassCode"},
    {"SubmissionPropertyTypeCode", "ApplNo"},
]
UNUSED = Layout("drugsfda_unused", {column: [] for columns in _UNUSED for column in columns}, _UNUSED)
_UNSAID = dict.fromkeys(["application_type", "brand", "ingredient", "applicant", "approved_on"])
_APPLICATION = re.compile(r"(NDA|ANDA|BLA)(\d{6})")


def _add(draft: Draft, application_no: str, **said: Any) -> None:
    add_once(draft, Product, book="drugsfda", application_no=application_no, **_UNSAID | said)


def _application(draft: Draft, row: Row) -> None:
    kind, holder = row.need("ApplType").upper(), row.text("SponsorName")
    _add(draft, padded(row, "ApplNo", 6), application_type=kind, applicant=holder)


def _product(draft: Draft, row: Row) -> None:
    brand, ingredient = row.text("DrugName"), row.text("ActiveIngredient")
    if not ingredient:
        raise Skip
    form = {"dosage_form": row.text("Form"), "strength": strength(row.text("Strength"))}
    _add(draft, padded(row, "ApplNo", 6), brand=brand, ingredient=ingredient, **form)


def _is_approval(kind: str | None, status: str | None) -> bool:
    """A supplement approves no new product, and a tentative approval (TA) lets none be sold."""
    return ((kind or "").upper(), (status or "").upper()) == ("ORIG", "AP")


def _submission(draft: Draft, row: Row) -> None:
    if not (
        _is_approval(row.text("SubmissionType"), row.text("SubmissionStatus")) and row.text("SubmissionStatusDate")
    ):
        raise Skip
    _add(draft, padded(row, "ApplNo", 6), approved_on=row.date("SubmissionStatusDate"))


def _pass_over(source: Source) -> Iterator[Draft]:
    draft = Draft(source, UNUSED.name)
    draft.notes.append("is one of the files of Drugs@FDA that Assay does not use, and is skipped")
    yield draft


class _Application(Shape):
    unread = "openfda"
    application_number: str
    sponsor_name: str | None = None
    products: list[dict[str, Any]] | None = None
    submissions: list[dict[str, Any]] | None = None


def _recognises(content: Content) -> bool:
    """Any one field may be lost, which is for the contract to report."""
    records = (record for record in content.results[:2] if isinstance(record, dict))
    return any(len(record.keys() & _Application.model_fields.keys()) > 1 for record in records)


def _parse(source: Source) -> Iterator[Draft]:
    body, records = source.content.json, source.content.results
    updated = body.get("meta", {}).get("last_updated") if isinstance(body, dict) else None
    draft = Draft(source, "drugsfda", Metadata(published=updated))
    draft.title = "Drugs@FDA, from openFDA"
    # A record is a row for each of its products, so that each can be cited.
    rows = [
        RawRow(f"{number}.{place}", part, one_line(str(part)))
        for number, record in enumerate(records, 1)
        for place, part in enumerate(_by_product(record), 1)
    ]
    draft.read(Product, rows, lambda row: _record(draft, row), rows_in=len(rows), shape=_Application)
    yield draft


def _by_product(record: Any) -> list[Any]:
    products = record.get("products") if isinstance(record, dict) else None
    return [record | {"products": [one]} for one in products] if products and isinstance(products, list) else [record]


def _record(draft: Draft, row: RawRow) -> None:
    record = row.values
    if not (application := _APPLICATION.fullmatch(record["application_number"])):
        raise ValueError(f"{record['application_number']!r} is not an application's number, such as NDA012345")
    (product,) = record.get("products") or [{}]
    approvals = [
        date.fromisoformat(submission["submission_status_date"])
        for submission in record.get("submissions") or []
        if _is_approval(submission.get("submission_type"), submission.get("submission_status"))
    ]
    actives = product.get("active_ingredients", [])
    said = {
        "applicant": record.get("sponsor_name"),
        "brand": product.get("brand_name"),
        "ingredient": "; ".join(one["name"] for one in actives) or None,
        "strength": strength("; ".join(one.get("strength", "") for one in actives)),
        "dosage_form": ";".join(filter(None, map(product.get, ["dosage_form", "route"]))) or None,
        "approved_on": min(approvals, default=None),
    }
    stated = {"application_number": application[0]} | said
    row.wording = one_line(" | ".join(f"{name}: {value}" for name, value in stated.items() if value))
    _add(draft, application[2], application_type=application[1], **said)


PARSERS = [
    parser(APPLICATIONS, "Drugs@FDA applications", each_row(Product, _application)),
    parser(PRODUCTS, "Drugs@FDA products", each_row(Product, _product)),
    parser(SUBMISSIONS, "Drugs@FDA submissions", each_row(Product, _submission)),
    Parser(UNUSED.name, VERSION, lambda content: has_header(UNUSED, content), _pass_over),
    Parser(
        "drugsfda",
        VERSION,
        _recognises,
        _parse,
        Contract("openFDA drugsfda", lambda body: [(_Application, body.results)]),
    ),
]
