"""The citation contract: a quote or a number verifies only where the page states it."""

import hashlib
import json
from decimal import Decimal

import pytest
from fixtures import InlineXbrl, file, ingest, table

import assay
from assay.evidence import amounts, gate, quotes
from assay.model.locator import Passage

URL = "https://example.com/report.htm"
PROSE = (
    "The “ﬁrst” trial did not meet its endpoint—we can’t say why. It was non-inferior and unlikely to cost "
    "$1,250 or 15 million. Margin was −5% in 10-15 sites, at 10² cells and p<.05.\n"
    "| Revenue | $2,690.6 | (0.1) | 21.4% |\n| Other | — | 7 |"
)


@pytest.mark.parametrize(
    "quote",
    [
        'The "first" trial',
        "did\u00a0not\n  meet its endpoint - we can't",
        "endpoint--we",
        "Margin was -5%",
        "-5% in 10–15 sites",
        "| Revenue | $2,690.6 | (0.1) |",
        "Revenue\t$ 2,690.6\t(0.1 )\t21.4 %\nOther",
    ],
)
def test_white_space_quotes_dashes_and_ligatures_may_differ(quote):
    assert gate.quote_fault(Passage("p1", "1", PROSE), quote) is None


@pytest.mark.parametrize(
    "quote",
    [
        *("trial did meet", "the “first” trial", "16 million", "at 102 cells", "didnot meet", "$1, 250", "$1250"),
        *("5 million", "cost $1,2", "cost $1", "likely to cost", "inferior and", "we can", "at 10", "05"),
        *("5% in", "Margin was 5%", "-15 sites", "Other -7", "Other 7", "$2,690.6 0.1", " ", "|"),
    ],
)
def test_nothing_else_may_and_no_word_or_number_is_cut(quote):
    assert gate.quote_fault(Passage("p1", "1", PROSE), quote)


def paged(*bodies, header="Table of Contents\nAcme, Inc.", footer="| 2025 Form 10-K | {} |"):
    return {n: Passage(f"p{n}", str(n), f"{header}\n{text}\n{footer.format(n)}") for n, text in enumerate(bodies, 1)}


@pytest.mark.parametrize("footer", ["{}", "- {} -", "Page {} of 9", "| 2025 Form 10-K | {} |"])
def test_a_quote_runs_past_the_margins_but_must_touch_its_page(footer):
    pages = paged("One.", "The drug was", "well", "tolerated in all.", "Five.", footer=footer)
    assert [quotes.crossing("drug was well", pages, n)[0] for n in (1, 2, 3, 4)] == [[], [2, 3], [2, 3], []]
    assert quotes.crossing("was well tolerated", pages, 3)[0] == [2, 3, 4]
    assert quotes.crossing(f"was {footer.format(2)} Table of Contents Acme, Inc. well", pages, 2)[0] == [2, 3]
    assert quotes.crossing("was tolerated", pages, 2)[0] == []


@pytest.mark.parametrize("last", ["not", "Not applicable.", "100", "| Total | 5 | 5 |", "2"])
def test_body_text_at_a_break_is_never_skipped_though_it_repeats(last):
    pages = paged(*(f"Start {word}\nend {word}\n{last}" for word in "abcde"), footer="{}")
    assert quotes.crossing(f"end b {last} Start c", pages, 2)[0] == [2, 3]
    assert quotes.crossing("end b Start c", pages, 2)[0] == []


def test_the_name_of_a_label_section_is_not_a_folio():
    pages = {1: Passage("p1", "Uses", "Uses\nFor pain"), 2: Passage("p2", "Warnings", "Warnings\nIn children")}
    assert [quotes.crossing(quote, pages, 1)[0] for quote in ("pain Warnings In", "pain In")] == [[1, 2], []]


STATEMENT = """(in millions, except share and per share amounts)
|  | March 31, 2024 | Percent of sales |
| Revenue (1) | $2,690.6 | 33.0 |
| Interest expense | (10.4) |  |
| Net income per share: |  |  |
| Basic | $4.26 |  |
| Diluted | 4.2 |  |
| Weighted average shares | 258,200 |  |
We paid €1.2 billion to 87 sites (22%), and expect $3.1 to $3.5 billion, or −6.5% less.
| Patients | 640 |
(Dollars in thousands)
Cash ........   $  7,125     (918)"""


@pytest.mark.parametrize(
    ("claim", "how"),
    [
        *((claim, "exact") for claim in (2_690_600_000, "$2,690.6 million", -10.4e6, "$(10.4) million", "33.0%")),
        *((claim, "exact") for claim in ("$4.26", Decimal("4.26"), 258_200, "1,200 million", "€1.2bn", 87, "22%")),
        *((claim, "exact") for claim in (0.22, "$3.1B", "-6.5 percent", 640, "$7.125 million", -918_000)),
        *[("2690600000.0", "exact"), ("2690600000.00", None), ("87.0", None)],
        *((claim, "rounded") for claim in ("$2.7 billion", 2.69e9, "$2,691M", "-$10 million", "4.3")),
        *((claim, "as printed") for claim in ("2,690.6", "(10.4)")),
        *((claim, None) for claim in ("$2.6 billion", "$2,690.6 thousand", 2_690_612_345, 3e9, "10.4 million")),
        *((claim, None) for claim in ("€1.23 billion", "€1.20 billion", "$1.2 billion", 1.2, "6.5%", "-22%", "87%")),
        *((claim, None) for claim in ("$4.26 million", "4.2 million", "258,200 million", "33 million", "87 million")),
        *((claim, None) for claim in (2024, "2,024 million", 31, -1, 0, "640 million", "$22")),
    ],
)
def test_a_number_is_read_with_its_scale_sign_and_precision(claim, how):
    found = {amounts.bears_out(amount, amounts.read_claim(claim)) for amount in amounts.on_page(STATEMENT, {})}
    assert found - {None} == {how} - {None}


def test_a_column_can_have_a_scale_or_a_kind_of_its_own():
    text = "|  | Options | Value (in thousands) | % Change |  |\n| Vested | 4,550 | $3,379 | 12 | (3) |"
    assert [float(amount.value) for amount in amounts.on_page(text, {})] == [4550, 3_379_000, 0.12, -0.03]


@pytest.mark.parametrize("claim", ["", "many", "1,2", "(5", "5 or 6", float("nan"), float("inf"), True])
def test_what_is_not_a_number_is_refused(claim):
    with pytest.raises(assay.AssayError, match="is not a number"):
        amounts.read_claim(claim)


def _report():
    xbrl = InlineXbrl()
    cash, loss = xbrl.millions("us-gaap:Cash", 151, "2025-09-30"), xbrl.tag("acme:Income", "8", scale=6, sign="-")
    bodies = [f"<p>A loss of ${loss} million.</p>{table(['Cash', cash])}", "<p>It did not</p>", "<p>fall -5% then.</p>"]
    return xbrl.document(*(f"{body}<p>{folio}</p>" for folio, body in enumerate(bodies, 41)))


REPORT = file(_report(), published="2025-11-05", url=URL)
DOC_ID = hashlib.sha256(REPORT.read()).hexdigest()[:16]


@pytest.fixture(scope="module")
def store(new_home):
    ingest(home := new_home(), REPORT)
    return home


@pytest.fixture
def reader(store):
    with assay.open(store.root) as opened:
        yield opened


def test_a_citation_names_the_printed_page_and_the_source(reader):
    cited = reader.cite(DOC_ID, 2)
    assert (cited["citation"][-7:], cited["url"], cited["locator"]) == (", p. 42", URL, f"{DOC_ID}#p2")
    assert reader.cite(f"{DOC_ID}#p2") == cited
    with pytest.raises(assay.AssayError, match="has 3 pages"):
        reader.cite(DOC_ID, 4)


@pytest.mark.parametrize(
    ("quote", "page_no", "reason"),
    [
        ("It did fall", 2, "does not say"),
        ("It did not", 3, f"but at {DOC_ID}#p2"),
        ("did not fall", 1, "does not say"),
        ("5% then", 3, "inside a word or a number"),
        (" \n", 2, "is empty"),
        ("It did not", 9, "there is no p9"),
    ],
)
def test_a_failed_quote_is_false_and_says_why(reader, quote, page_no, reason):
    assert not (verdict := reader.verify_quote(quote, DOC_ID, page_no))
    assert reason in verdict["reason"]


def test_a_tag_gives_the_scale_and_sign_and_a_folio_is_no_number(reader):
    match = reader.verify_number("$151 million", DOC_ID, 1)["match"]
    assert (match["printed"], match["scaled_by"], match["line"]) == ("151,000", "xbrl", "Cash 151,000")
    assert [bool(reader.verify_number(n, DOC_ID, 1)) for n in (8e6, -8e6, -151e6, 41)] == [True, True, False, False]


@pytest.mark.parametrize(
    ("arguments", "code", "said"),
    [
        (["did not fall"], 0, "It runs from p2 to p3"),
        (["-5% then."], 0, URL),
        (["fall -6% then."], 1, "Nearest: fall -5% then."),
        (["--number", "-5%"], 0, "It prints -5%, which is -0.05 (exact)"),
        (["5%", "--number"], 1, "It prints -5%"),
        (["fall", "--as-of", "2025-11-04"], 1, "no document"),
        (["fall", "--known-at", "2025-11-06T00:00:00Z"], 1, "no document"),
    ],
)
def test_the_command_exits_1_unless_it_verifies(cli, store, arguments, code, said):
    command = ["verify", f"{DOC_ID}#p3", *arguments, "--home", store.root]
    shown, as_json = cli(*command), cli(*command, "--json")
    assert said in shown.out
    assert (shown.code, as_json.code, json.loads(as_json.out)["verified"]) == (code, code, not code)
