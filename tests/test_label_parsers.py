import json
import zipfile
from datetime import date

import pytest
from fixtures import parse, parse_all
from label_fixtures import ADDRESS, DOSAGE, PANEL, POPULATIONS, PREGNANCY, WARNINGS, openfda, openfda_record, spl

from assay.model.errors import Unreadable
from assay.model.metadata import Metadata
from assay.store import intake
from assay.store.home import Home

TABLE = """<paragraph>Dose by weight:</paragraph><table><caption>Table 1</caption>
<thead><tr><th>Weight</th><th>Dose<footnote>With food</footnote></th></tr></thead>
<tbody><tr><td>&lt;40 kg</td><td>10<sup>6</sup> cells</td></tr></tbody></table>"""
SECTIONS = {
    DOSAGE: TABLE,
    POPULATIONS: {PREGNANCY: "Avoid it."},
    ADDRESS: "Made by Acme, Salem, MA 01970",
    PANEL: "30 tablets",
}
LABEL = ("SET-A", 3, "2024-05-06", "Zorvex", SECTIONS)
XML, RECORD = spl(*LABEL), openfda_record(*LABEL)


@pytest.mark.parametrize("data", [XML, json.dumps(RECORD), json.dumps([RECORD]), openfda(RECORD)], ids=range(4))
def test_each_form_gives_the_same_sections_and_tables(data):
    label = parse(data)
    [stated] = label.label_documents
    assert (stated.set_id, stated.version, stated.brand, stated.role) == ("set-a", 3, "Zorvex", "holder")
    assert (label.document.valid_from, label.document.date_basis) == (date(2024, 5, 6), "effective")
    assert [(s.page_no, s.loinc, s.depth, s.clinical) for s in label.label_sections] == [
        (1, DOSAGE, 0, True),
        (2, POPULATIONS, 0, True),
        (2, PREGNANCY, 1, True),
        (3, ADDRESS, 0, False),
        (4, PANEL, 0, False),
    ]
    assert label.passages[0].text.endswith("Table 1\n| Weight | Dose* |\n| <40 kg | 10⁶ cells |\n* With food")
    assert label.identities == []


def test_a_source_ndc_marks_a_repackager():
    forms = spl(*LABEL, repackaged=True), openfda(openfda_record(*LABEL, repackaged=True), RECORD | {"openfda": {}})
    roles = [label.label_documents[0].role for data in forms for label in parse_all(data)]
    assert roles == ["repackager", "repackager", "unknown"]


def test_an_spl_with_no_text_is_set_aside():
    listing = parse(spl("index", 1, "2024-05-06", "Zorvex", {}))
    assert (listing.label_documents, "is set aside" in listing.notes[0]) == ([], True)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (XML[:-200], "truncated or malformed XML"),
        (XML.replace(b"<document", b'<!DOCTYPE d [<!ENTITY e "x">]><document'), "declares XML entities"),
        (XML.replace(b"SET-A", b""), "has no set id"),
        (XML.replace(b'value="3"', b'value="three"'), "version is 'three', not a number"),
        (XML.replace(b"20240506", b"20241306"), "effective time is '20241306', not a date"),
        (openfda(RECORD)[:-9], "truncated or malformed JSON"),
        (openfda(RECORD | {"warnings": [{"a": 1}]}), "record 1: its warnings is not text"),
        (openfda(RECORD, 7, 8), "record 2: the record is of another type"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_label_is_refused_with_its_cause(data, cause):
    with pytest.raises(Unreadable, match=cause):
        parse_all(data)


def test_control_characters_never_reach_a_page():
    label = parse(openfda(openfda_record("a", 1, "2024-05-06", "Zor\x1bvex", {WARNINGS: "Red\x1b[31m alert"})))
    assert (label.label_documents[0].brand, label.passages[0].text[-9:]) == ("Zorvex", "Red alert")


def test_pictures_are_passed_over_only_beside_a_label(tmp_path):
    picture = b"\xff\xd8\xff\xe0 a carton"
    with zipfile.ZipFile(tmp_path / "label.zip", "w") as archive:
        archive.writestr("carton.jpg", picture)
        archive.writestr("label.xml", XML)
    (tmp_path / "stray.jpg").write_bytes(picture)
    (home := Home(tmp_path / "store")).create()
    outcome = intake.admit(home, intake.arrivals(home, [tmp_path], [], Metadata()))
    assert len(outcome.new) == 1
    assert outcome.rejected == [(str(tmp_path / "stray.jpg"), "unsupported format: it is a picture")]
