import pytest
from hypothesis import given
from hypothesis import strategies as st

from assay.cli.redline import marked
from assay.signals.redline import edits, redline, trimmed, words

TEXTS = st.lists(st.sampled_from(["dose", "the", "not", "5", "2.5", "<", "mg.", "(", "Stop", "\n"])).map(" ".join)


@pytest.mark.parametrize(
    ("old", "new", "shown"),
    [
        ("Give 20 mg daily.", "Give 40 mg daily.", "Give [-20-]{+40+} mg daily."),
        ("Give 2.5 mg.", "Give 25 mg.", "Give [-2.5-]{+25+} mg."),
        ("If CrCl <30, stop.", "If CrCl >30, stop.", "If CrCl [-<-]{+>+}30, stop."),
        ("Keep at -20 C.", "Keep at 20 C.", "Keep at [--20-]{+20+} C."),
        ("Avoid rye, oats and bran.", "Avoid oats and bran.", "Avoid [-rye,-] oats and bran."),
        ("Rest. There is rash.", "Rest. There is fever. There is rash.", "Rest. {+There is fever.+} There is rash."),
        ("", "New.", "{+New.+}"),
    ],
)
def test_changed_words_are_marked(old, new, shown):
    assert marked(redline(old, new)).plain == shown


def test_case_spacing_and_punctuation_are_no_edit():
    assert edits("Post-marketing: 1,000 mg/m² (Acme®)", "postmarketing 1000mg / m2, ACME") == []


def test_distant_text_is_skipped():
    filler = " ".join(f"w{n}" for n in range(30))
    spans = trimmed(redline(f"{filler} old {filler}", f"{filler} new {filler}"), 2)
    assert marked(spans).plain == "… w28 w29 [-old-]{+new+} w0 w1 …"


@given(TEXTS, TEXTS)
def test_the_spans_hold_both_texts(old, new):
    spans = trimmed(redline(old, new), 1)
    assert "".join(text for kind, text in spans if kind != "removed") == new
    kept = [word.key for kind, text in spans if kind != "added" for word in words(text)]
    assert kept == [word.key for word in words(old)]
