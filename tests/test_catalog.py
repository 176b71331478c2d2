from datetime import date

import pytest
from fixtures import parse

from assay.model.errors import Unreadable
from assay.model.metadata import Metadata
from assay.parsers.catalog import read_catalog, typed_metadata
from assay.parsers.content import Content

CLEAN = "path,ticker,cik,form,period,published\nq/acme.htm,ACME,0000000042,10-Q,2025-09-30,2025-11-05\n"
TYPED = "My files\n\nFile;Symbol;CIK;Form Type;Period End;Filing Date\nq\\acme.htm; acme;42;10-q;30/09/2025;05/11/2025"


def read(text):
    return list(read_catalog(Content(text.encode())))


@pytest.mark.parametrize("text", [CLEAN, TYPED], ids=["clean", "typed"])
def test_each_row_gives_a_path_and_its_metadata(text):
    known = Metadata(ticker="ACME", cik="42", form="10-Q", period="2025-09-30", published=date(2025, 11, 5))
    assert read(text) == [("q/acme.htm", known)]


def test_a_path_alone_is_a_row_and_a_comment_is_not():
    assert read("path,ticker\na.htm\n# later, perhaps\nb.htm,") == [("a.htm", Metadata()), ("b.htm", Metadata())]


def test_a_bad_row_is_named_and_the_others_stand():
    bad, good = read("path,cik\na.htm,acme\nb.htm,42\n")
    assert str(bad) == "line 2: cik: 'acme' is not a CIK"
    assert good == ("b.htm", Metadata(cik="42"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("ticker\nACME\n", "needs a header with the column `path`"),
        ("path,ticker\n", "lists no file"),
        ("path,published\na.htm,03/04/2025\n", "line 2: the date 03/04/2025 is ambiguous"),
    ],
)
def test_a_catalog_is_refused_with_its_cause(text, message):
    with pytest.raises(Unreadable, match=message):
        read(text)


def test_a_catalog_imported_as_data_says_how_to_give_it():
    with pytest.raises(Unreadable, match="Give it with --catalog"):
        parse(CLEAN)


@pytest.mark.parametrize(
    ("typed", "period"),
    [("2025", "FY2025"), ("fy 2025", "FY2025"), ("2025q3", "Q3 2025"), ("Sep 30, 2025", "2025-09-30")],
)
def test_a_period_is_a_day_a_quarter_or_a_year(typed, period):
    assert typed_metadata(period=typed).period == period


@pytest.mark.parametrize(("typed", "day"), [("2025-11-06T01:30:00Z", 5), ("2025-11-06T00:00:00Z", 6), ("20251106", 6)])
def test_a_moment_is_published_on_its_day_in_new_york(typed, day):
    assert typed_metadata(published=typed).published == date(2025, 11, day)


def test_an_ambiguous_flag_is_refused():
    with pytest.raises(Unreadable, match="03/04/2025 is ambiguous"):
        typed_metadata(published="03/04/2025")
