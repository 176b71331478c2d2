"""The same period by segment and product in two reports."""

import re

import pandas as pd
import pytest
from fixtures import InlineXbrl, companyfacts, fact, file, ingest_all, sql, table

import assay
from assay.signals.findings.segments import DETECTOR, segment_lines

M = 10**6
AXES = {
    "s": "us-gaap:StatementBusinessSegmentsAxis",
    "p": "srt:ProductOrServiceAxis",
    "g": "srt:StatementGeographicalAxis",
}
REVENUES = "us-gaap:Revenues"


def lines(*pages, day="2025-02-01", year=2024, discontinued=False, measure="revenue"):
    """On a page, `{s=Drugs p=Zorvexa:120}` is a number in millions, tagged with a segment and a product."""
    figures, texts = [], []
    for page_no, text in enumerate(pages, 1):
        while tag := re.search(r"\{([^:]*):(-?\d+)\}", text):
            text = text[: tag.start()] + tag[2] + text[tag.end() :]
            dimensions = ";".join(f"{AXES.get(m[0], 'x:OtherAxis')}=x:{m[2:]}Member" for m in tag[1].split())
            figures.append((f"{day}:{len(figures)}", page_no, tag.start(), dimensions, int(tag[2]) * M))
        texts.append((day, page_no, None, text))
    frame = pd.DataFrame(figures, columns=["figure_id", "page_no", "position", "dimensions", "value"]).assign(
        doc_id=day, company_key="acme", valid_from=pd.Timestamp(day), claim_class="verified", measure=measure,
        preference=1, concept=REVENUES, unit="USD", period_start=pd.Timestamp(year, 1, 1),
        period_end=pd.Timestamp(year, 12, 31), decimals=-6, scale=6, discontinued=discontinued,
    )  # fmt: skip
    found = segment_lines(frame, pd.DataFrame(texts, columns=["doc_id", "page_no", "printed_page", "text"]))
    return found.astype(dict.fromkeys(["valid_from", "period_start", "period_end"], "datetime64[us]"))


def report(listed, axis="s", total=None, **about):
    """`Drugs 900, Devices/Tools 400`: each line's name, its member if that differs, and its millions."""
    rows = [re.fullmatch(r"([^/]+?)(?:/(\w+))? (-?\d+)", line).groups() for line in listed.split(", ")]
    page = [f"| {name} | {{{axis}={member or name.replace(' ', '')}:{value}}} |" for name, member, value in rows]
    return lines("\n".join([*page, f"| Total | {{:{total or sum(int(row[2]) for row in rows)}}} |"]), **about)


def told(*reports):
    found = DETECTOR(pd.concat(reports))
    return list(zip(found.kind, found.summary.str.replace(" for the year to 2024-12-31", ""), strict=True))


def compared(old, new, **about):
    return told(report(old, **about | {"discontinued": False}), report(new, day="2026-02-01", **about))


@pytest.mark.parametrize(
    ("pages", "labels"),
    [
        pytest.param(["| Zorvexa® (1) | {p=ZX101:5} |"], ["Zorvexa"], id="the row, not the member"),
        pytest.param(
            ["| Zorvexa |  |\n| U.S. | {p=A g=US:3} |\n| Worldwide | {p=A:5} |"], ["Zorvexa"] * 2, id="a heading"
        ),
        pytest.param(
            ["| Zorvexa |  |\n7", "| (In millions) | 2024 |\n| Total | {p=A:5} |"], ["A"], id="no tag on its page"
        ),
        pytest.param(
            ["| Zorvexa |  |\n| U.S. | {p=A g=US:3} |\n7", "| (In millions) | 2024 |\n| Total | {p=A:5} |"],
            ["Zorvexa"] * 2,
            id="over a page's end",
        ),
        pytest.param(
            ["| Zorvexa | United States | {p=A g=US:3} |\n|  | Total | {p=A:5} |"],
            ["Zorvexa"] * 2,
            id="a region's column",
        ),
        pytest.param(
            ["|  | Animal Health | Drugs |\n| Sales | {s=AnimalHealthSegment:3} | {s=Drugs:5} |"],
            ["Animal Health", "Drugs"],
            id="columns",
        ),
        pytest.param(
            ["| Oncology |  |\n| Zorvexa | {p=A:5} |\n| Total | {p=AllBrands:5} |"],
            ["Zorvexa", "All Brands"],
            id="a total",
        ),
        pytest.param(["| Drugs |  |\n| Europe | {s=EuropeSegment:5} |"], ["Europe"], id="a segment that is a region"),
        pytest.param(["Sales of Zorvexa rose by {p=A:5} million."], [], id="a sentence"),
        pytest.param(["| One customer | {p=A c=Big:5} |"], [], id="another axis"),
    ],
)
def test_a_line_has_the_name_that_its_page_prints(pages, labels):
    assert list(lines(*pages).label) == labels


@pytest.mark.parametrize(
    ("old", "new"),
    [
        pytest.param("Drugs 900, Tools 400", "Drugs 900, Tools 400", id="an amendment with the same numbers"),
        pytest.param("Drugs 900, Tools 400", "Drugs 901, Tools 399", id="rounding"),
        pytest.param("Drugs/A 900, Tools/B 400", "Drugs/C 900, Tools/D 400", id="new members"),
        pytest.param("Drugs/A 900, Tools/B 400", "Drugs/B 900, Tools/A 400", id="swapped members"),
        pytest.param("Drugs/A 900, Tools 400", "Total DRUGS segment (2)/A 900, Tools 400", id="respelled"),
        pytest.param("Drugs 900, Tools 400", "Drugs 900", id="not disclosed"),
        pytest.param("Drugs 900, Tools 4", "Drugs 900, Foods 4", id="small numbers that agree by chance"),
    ],
)
def test_nothing_happened(old, new):
    assert compared(old, new, total=1300) == []


@pytest.mark.parametrize(
    ("old", "new", "kind", "summary"),
    [
        (
            "Drugs 900, Tools 400", "Cures 900, Tools 400",
            "segment_renamed", "Drugs was only renamed, to Cures: its revenue is still $900.0M.",
        ),
        (
            "Drugs 900, Tools 400", "Drugs 850, Tools 450",
            "segment_recast", "Recast: $50.0M of revenue moved from Drugs to Tools.",
        ),
        (
            "Drugs 900, Other 400", "Drugs 900, Foods 70, Pets 30, Other 300",
            "segment_recast", "Recast: $100.0M of revenue was split out of Other as Foods ($70.0M) and Pets ($30.0M).",
        ),
        (
            "Drugs 900, Foods 70, Other 330", "Drugs 900, Other 400",
            "segment_recast", "Recast: $70.0M of revenue from Foods was merged into Other.",
        ),
        (
            "Drugs 900, Foods 70, Tools 330", "Drugs 900, Tools 330",
            "segment_left",
            "Foods left the accounts: $70.0M of revenue is gone, and the total falls from $1,300M to $1,230M.",
        ),
        (
            "Drugs 900, Tools 400", "Drugs 820, Tools 400",
            "segment_restated",
            "Restated, revenue: Drugs from $900.0M to $820.0M, and the total from $1,300M to $1,220M.",
        ),
    ],
)  # fmt: skip
def test_each_event_is_told_apart(old, new, kind, summary):
    assert compared(old, new) == [(kind, summary)]


def test_a_discontinued_part_of_a_segment_is_no_restatement():
    [(kind, summary)] = compared("Drugs 900, Tools 400", "Drugs 820, Tools 400", discontinued=True)
    assert (kind, summary.split(",")[0]) == ("segment_left", "Recast for discontinued operations")


def test_profit_that_is_allocated_anew_is_a_recast():
    assert compared("Drugs 300, Tools 40", "Drugs 280, Tools 40", measure="profit") == [
        ("segment_recast", "Recast, profit: Drugs from $300.0M to $280.0M.")
    ]


def test_a_sole_product_is_left_to_the_companys_restatements():
    assert compared("Zorvexa 900", "Zorvexa 800", axis="p") == []


def test_a_recast_is_told_once_though_later_reports_recast_further_periods():
    old, new = "Drugs 900, Tools 400", "Drugs 850, Tools 450"
    reports = [report(old, year=2023, day="2024-02-01"), report(old), report(new, day="2025-05-01")]
    assert len(told(*reports, report(new, year=2023, day="2025-08-01"))) == 1
    assert len(told(*reports, report("Drugs 800, Tools 500", day="2025-08-01"))) == 2


def filing(period, published, **segments):
    xbrl, quarter = InlineXbrl(period=period), "2024-04-01/2024-06-30"
    rows = [
        (name, xbrl.millions(REVENUES, value, quarter, dimensions={AXES["s"]: f"x:{name}Member"}))
        for name, value in segments.items()
    ]
    rows.append(("Total revenue", xbrl.millions(REVENUES, sum(segments.values()), quarter)))
    return file(xbrl.document("<h1>FORM 10-Q</h1>", table(*rows)), published=published)


def test_both_reports_are_kept_and_the_findings_pass_the_gate(new_home):
    old = filing("2024-06-30", "2024-08-01", Drugs=900, Foods=70)
    ingest_all(home := new_home(), filing("2025-06-30", "2025-08-01", Cures=900), old)
    latest = "SELECT label FROM gold.segments WHERE latest AND level = 'segment' ORDER BY 1"
    assert [row["label"] for row in sql(home, latest)] == ["Cures"]
    assert [row["label"] for row in sql(home, latest, as_of="2025-07-31")] == ["Drugs", "Foods"]
    with assay.open(home.root) as reader:
        found = {row["kind"]: row for row in reader.changes("2025-01-01")}
    assert (found["segment_left"]["value"], found["segment_left"]["before_quote"]) == (70 * M, "| Foods | 70,000 |")
    assert found["restatement"]["quote"] == "| Total revenue | 900,000 |"
    assert found["segment_renamed"]["after"] == "Cures"


def test_of_one_event_only_the_largest_restatement_ranks_high(new_home):
    first, second = "2024-01-01/2024-03-31", "2024-04-01/2024-06-30"
    facts = [
        *(fact(REVENUES, first, 100, "2024-05-01"), fact(REVENUES, first, 80, "2025-05-01")),
        *(
            fact("us-gaap:NetIncomeLoss", first, 50, "2024-05-01"),
            fact("us-gaap:NetIncomeLoss", first, 45, "2025-05-01"),
        ),
        *(fact(REVENUES, second, 110, "2024-08-01"), fact(REVENUES, second, 88, "2025-08-01")),
    ]
    signs = {"2024-05-01": -9, "2024-08-01": 9, "2024-11-01": -9}
    mistagged = [fact("us-gaap:NetIncomeLoss", first, value, filed) for filed, value in signs.items()]
    ingest_all(home := new_home(), companyfacts("ACME", *facts), companyfacts("FLIP", *mistagged))
    ranked = sql(home, "SELECT value, materiality FROM gold.findings WHERE kind = 'restatement' ORDER BY value")
    expected = [(-9, 0.2), (9, 0.2), (45, 0.25), (80, 0.65), (88, 0.25)]
    assert [(row["value"] / M, row["materiality"]) for row in ranked] == expected
