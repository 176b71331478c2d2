"""Small fictional documents in the real formats, and quick ways to parse and store them."""

import json
import re
import zlib
from contextlib import contextmanager
from datetime import date, timedelta
from graphlib import TopologicalSorter
from itertools import count
from types import SimpleNamespace

import duckdb

import assay
from assay.evidence import registry as identities
from assay.model.metadata import Metadata
from assay.model.progress import Reporter
from assay.model.settings import Settings
from assay.model.tables import PARSED
from assay.parsers import registry
from assay.parsers.content import Content
from assay.parsers.draft import Source
from assay.search import index
from assay.signals.derivations import derivations
from assay.store import intake, loading, warehouse
from assay.store.snapshot import ENGINE, point_at_texts

M = 1_000_000
IMPORTED_ON = date(2026, 1, 5)

CASH = "us-gaap:CashAndCashEquivalentsAtCarryingValue"
SECURITIES = "us-gaap:MarketableSecuritiesCurrent"
ASSETS = "us-gaap:Assets"
OCF = "us-gaap:NetCashProvidedByUsedInOperatingActivities"
REVENUE = "us-gaap:Revenues"
NET_INCOME = "us-gaap:NetIncomeLoss"
SHARES = "dei:EntityCommonStockSharesOutstanding"

BREAK = '<hr style="page-break-after:always"/>'


def _bytes(data):
    return data.encode() if isinstance(data, str) else data


def parse_all(data, **metadata):
    """Each document in a file, with its `passages`, its `notes`, and its records by the name of their table."""
    content = Content(_bytes(data))
    documents = []
    for draft in registry.parse(registry.recognise(content), Source(content, "doc", Metadata(**metadata), IMPORTED_ON)):
        draft.close("text")
        tables = {
            table.name: [SimpleNamespace(**row) for row in table.to_arrow(draft.rows[table.name]).to_pylist()]
            for table in PARSED
        }
        documents.append(
            SimpleNamespace(**tables, document=tables["documents"][0], passages=draft.passages, notes=draft.notes)
        )
    return documents


def parse(data, **metadata):
    [document] = parse_all(data, **metadata)
    return document


def file(data, name=None, **metadata):
    """A file as it is offered to a store. Unless it is named, it lies in a folder of its own."""
    data = _bytes(data)
    return intake.Arrival(name or f"{zlib.crc32(data):08x}/file", lambda: data, Metadata(**metadata))


@contextmanager
def writer(home):
    with duckdb.connect(home.warehouse, config=ENGINE) as con:
        point_at_texts(con, home)
        warehouse.prepare(con, home)
        yield con


# Most tests need only these, and the rest would double their time.
_SCREEN = {"facts", "quarters", "portfolios", "metrics", "organisations", "label_versions", "label_changes"}
_SCORES = {"past_years", "outcomes", "model_cards", "scores"}
_ITS_DETECTORS = {"documents", "danger_zone", "ownership", "restatements", "labels"}


def in_order(con, steps):
    """Each step after those whose tables it reads, itself or through views, as Dagster orders them."""
    views = con.execute("SELECT 'staging.' || view_name, sql FROM duckdb_views() WHERE schema_name = 'staging'")
    reads = {
        view: set(re.findall(r"\b(?:silver|staging)\.\w+", query.replace('"', ""))) - {view}
        for view, query in views.fetchall()
    }
    for name, step in steps.items():
        reads[name] = set(step.inputs)
        reads.setdefault(str(step.table), set()).add(name)
    order = TopologicalSorter({name: sorted(read) for name, read in reads.items()}).static_order()
    return [(name, steps[name]) for name in order if name in steps]


def ingest_all(home, *files, **options):
    """With every table and detector."""
    return ingest(home, *files, whole=True, **options)


def ingest(home, *files, scores=False, whole=False, publish=True):
    """The pipeline's steps without Dagster, on a copy of `empty_home`. Raises if any file is rejected."""
    from assay.platform.dbt_project import code_hash

    settings = Settings.read(home.settings)
    with writer(home) as con:
        outcome = intake.admit(home, files)
        loading.load(con, home, 1, Reporter())
        assert (outcome.rejected, loading.rejections(con)) == ([], {})
        identities.update(con)
        index.update(con, home, Reporter())
        for name, step in in_order(con, derivations(settings, code_hash())):
            if scores if name in _SCORES else whole or name in _SCREEN or step.detector in _ITS_DETECTORS:
                step.update(con)
        return publish and warehouse.publish(con, home, settings, "test", code_hash())


def sql(home, query, as_of=None, known_at=None):
    with assay.open(home.root, as_of, known_at) as reader:
        return reader.sql(query)


def gold(home, as_of=None, known_at=None, views=("facts", "financials", "semper_maior_metrics", "owners")):
    """The rows of several views, for comparing one store or moment with another."""
    with assay.open(home.root, as_of, known_at) as reader:
        return {view: reader.sql(f"FROM gold.{view} ORDER BY ALL") for view in views}


def cik_of(ticker):
    return str(9_000_000_000 + zlib.crc32(ticker.encode()) % 10**9)


def cusip_of(ticker):
    return f"ZZ{cik_of(ticker)[-7:]}"


def name_of(ticker):
    return f"{ticker.title()} Fictional Bio"


def html(*pages):
    return f"<html><body>{BREAK.join(pages)}</body></html>"


def table(*rows):
    return "<table>" + "".join(f"<tr>{''.join(f'<td>{c}</td>' for c in row)}</tr>" for row in rows) + "</table>"


class InlineXbrl:
    """Tags numbers, and then wraps pages in a header that defines their contexts and units."""

    def __init__(self, ticker="ACME", form="10-Q", period="2025-09-30"):
        self.resources, self._ids = [], count()
        cover = {
            "EntityCentralIndexKey": cik_of(ticker),
            "EntityRegistrantName": f"{name_of(ticker)}, Inc.",
            "TradingSymbol": ticker,
            "DocumentType": form,
            "DocumentPeriodEndDate": period,
        }
        context = self._context(period, {})
        self.hidden = [
            f'<ix:nonNumeric name="dei:{name}" contextRef="{context}">{text}</ix:nonNumeric>'
            for name, text in cover.items()
        ]

    def _context(self, period, dimensions):
        """A period is `end` or `start/end`."""
        start, _, end = period.rpartition("/")
        days = f"<xbrli:instant>{end}</xbrli:instant>"
        if start:
            days = f"<xbrli:startDate>{start}</xbrli:startDate><xbrli:endDate>{end}</xbrli:endDate>"
        members = "".join(
            f'<xbrldi:explicitMember dimension="{axis}">{member}</xbrldi:explicitMember>'
            for axis, member in dimensions.items()
        )
        self.resources.append(
            f'<xbrli:context id="{(name := f"c{next(self._ids)}")}"><xbrli:entity><xbrli:segment>{members}'
            f"</xbrli:segment></xbrli:entity><xbrli:period>{days}</xbrli:period></xbrli:context>"
        )
        return name

    def tag(self, concept, printed, period="2025-09-30", unit="USD", dimensions=None, **attributes):
        unit_id = f"u{next(self._ids)}"
        self.resources.append(f'<xbrli:unit id="{unit_id}"><xbrli:measure>iso4217:{unit}</xbrli:measure></xbrli:unit>')
        attributes |= {"name": concept, "contextRef": self._context(period, dimensions or {}), "unitRef": unit_id}
        listed = " ".join(f'{name.replace("_", ":")}="{value}"' for name, value in attributes.items())
        return f"<ix:nonFraction {listed}>{printed}</ix:nonFraction>"

    def millions(self, concept, value, period, **attributes):
        """Printed in thousands, and in parentheses if negative."""
        printed = f"{abs(round(value * 1000)):,}"
        attributes |= {"format": "ixt:num-dot-decimal", "scale": 3, "decimals": -3}
        if value < 0:
            return f"({self.tag(concept, printed, period, sign='-', **attributes)})"
        return self.tag(concept, printed, period, **attributes)

    def document(self, *pages):
        return (
            '<html xmlns:ix="http://www.xbrl.org/2013/inlineXBRL"><body><div style="display:none"><ix:header>'
            f"<ix:hidden>{''.join(self.hidden)}</ix:hidden><ix:resources>{''.join(self.resources)}</ix:resources>"
            f"</ix:header></div>{BREAK.join(pages)}</body></html>"
        )


def quarterly_report(
    ticker, cash=100, assets=(("Marketable securities", SECURITIES, 51),), flow=-23.5, notes=(), day="2025-09-30"
):
    """A 10-Q for the quarter that ends on a day, in millions: a cover, a balance sheet (F-1), cash flows and notes."""
    xbrl, start = InlineXbrl(ticker, period=day), date.fromisoformat(day) - timedelta(days=91)
    rows = [("Cash and cash equivalents", CASH, cash), *assets]
    rows.append(("Total assets", ASSETS, sum(value for *_, value in rows)))
    sheet = [(label, "$", xbrl.millions(concept, value, day)) for label, concept, value in rows]
    flows = [
        ("", "Three months"),
        ("Net cash from operating activities", xbrl.millions(OCF, flow, f"{start}/{day}")),
    ]
    noted = "".join(f"<p>We held ${xbrl.millions(*note)} thousand.</p>" for note in notes)
    return xbrl.document(
        "<h1>FORM 10-Q</h1>",
        f"<p><b>Balance Sheets</b></p>{table(*sheet)}<p>F-1</p>",
        f"<p><b>Statements of Cash Flows</b></p>{table(*flows)}<p>F-2</p>",
        f"<p><b>Notes</b></p>{noted}<p>F-3</p>",
    )


def fact(concept, period, millions, filed, form="10-Q", unit="USD", accession=None):
    """A row for `companyfacts` or `facts_table`. A period is `end` or `start/end`."""
    start, _, end = period.rpartition("/")
    row = {"start": start} if start else {}
    accession = accession or f"0000000001-{filed[2:4]}-00{filed[5:7]}{filed[8:]}"
    row |= {"end": end, "val": round(millions * M), "accn": accession, "form": form, "filed": filed}
    return concept, "shares" if concept == SHARES else unit, row


def companyfacts(ticker, *facts):
    taxonomies = {}
    for concept, unit, row in facts:
        taxonomy, name = concept.split(":")
        units = taxonomies.setdefault(taxonomy, {}).setdefault(name, {"units": {}})["units"]
        # The fiscal year and period describe the filing, so they are no guide to a row's dates.
        units.setdefault(unit, []).append(row | {"fy": 1999, "fp": "Q1"})
    body = {"cik": int(cik_of(ticker)), "entityName": name_of(ticker), "facts": taxonomies}
    return file(json.dumps(body), ticker=ticker)


def facts_table(ticker, *facts):
    lines = [
        f"{ticker},{cik_of(ticker)},{concept},{unit},{row.get('start', '')},{row['end']},{row['val']},{row['filed']},"
        f"{row['form']},{row['accn']}"
        for concept, unit, row in facts
    ]
    return file("\n".join(["ticker,cik,measure,unit,start,end,value,filed,form,accession", *lines]))


def quote(ticker, day, cap=None, close="", split=""):
    """The cap is in millions."""
    return file(f"ticker,date,close,market_cap,split\n{ticker},{day},{close},{round(cap * M) if cap else ''},{split}")


def holding(ticker, shares=1000, value=20_000, title="COM", kind="SH", put_call=None, issuer=None):
    option = f"<putCall>{put_call}</putCall>" if put_call else ""
    return (
        f"<infoTable><nameOfIssuer>{issuer or name_of(ticker).upper() + ' INC'}</nameOfIssuer>"
        f"<titleOfClass>{title}</titleOfClass><cusip>{cusip_of(ticker)}</cusip><value>{value}</value><shrsOrPrnAmt>"
        f"<sshPrnamt>{shares}</sshPrnamt><sshPrnamtType>{kind}</sshPrnamtType></shrsOrPrnAmt>{option}</infoTable>"
    )


def table_13f(*holdings):
    namespace = "http://www.sec.gov/edgar/document/thirteenf/informationtable"
    return f'<informationTable xmlns="{namespace}">{"".join(holdings)}</informationTable>'


def cover_13f(manager, period, signed, amendment=None):
    period, signed = (f"{date.fromisoformat(day):%m-%d-%Y}" for day in (period, signed))
    amended = f"<amendmentInfo><amendmentType>{amendment}</amendmentType></amendmentInfo>" if amendment else ""
    return (
        '<edgarSubmission xmlns="http://www.sec.gov/edgar/thirteenffiler"><headerData>'
        f"<submissionType>13F-HR{'/A' if amendment else ''}</submissionType><cik>{manager}</cik>"
        f"<periodOfReport>{period}</periodOfReport></headerData><formData>{amended}"
        f"<filingManager><name>Fund {manager}</name></filingManager><signatureDate>{signed}</signatureDate>"
        "</formData></edgarSubmission>"
    )


def submission(form, cik, period, filed, *documents, company="Fictional Filer", accession=None):
    """A full SGML submission. Each document is a type and a body."""
    accession = accession or f"{int(cik):010}-{filed[2:4]}-00{filed[5:7]}{filed[8:]}"
    header = [
        f"ACCESSION NUMBER:\t{accession}",
        f"CONFORMED SUBMISSION TYPE:\t{form}",
        f"CONFORMED PERIOD OF REPORT:\t{period.replace('-', '')}",
        f"FILED AS OF DATE:\t{filed.replace('-', '')}",
        f"\tCOMPANY CONFORMED NAME:\t{company}",
        f"\tCENTRAL INDEX KEY:\t{int(cik):010}",
        "\tSTANDARD INDUSTRIAL CLASSIFICATION:\tPHARMACEUTICAL PREPARATIONS [2834]",
    ]
    parts = [f"<DOCUMENT>\n<TYPE>{kind}\n<TEXT>\n{body}\n</TEXT>\n</DOCUMENT>" for kind, body in documents]
    return "\n".join(["<SEC-DOCUMENT>", "<SEC-HEADER>", *header, "</SEC-HEADER>", *parts, "</SEC-DOCUMENT>"])


def form_13f(manager, *holdings, period="2025-09-30", filed="2025-11-14", amendment=None, accession=None):
    form = "13F-HR/A" if amendment else "13F-HR"
    cover = form, f"<XML>\n{cover_13f(manager, period, filed, amendment)}\n</XML>"
    held = "INFORMATION TABLE", f"<XML>\n{table_13f(*holdings)}\n</XML>"
    return submission(form, manager, period, filed, cover, held, company=f"Fund {manager}", accession=accession)
