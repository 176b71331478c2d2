"""A document as a reader meets it: what it is, its parts, one of its pages, and the figures that stand there."""

from dataclasses import asdict

from assay.evidence import gate
from assay.model.errors import AssayError, Unreadable, Unverified
from assay.model.locator import Locator, Passage, derived_class, split_terms
from assay.store import bronze, texts
from assay.store.snapshot import Row, Snapshot

_REPORTS = ("filing", "exhibit", "document")


def find_document(snapshot: Snapshot, doc_id: str) -> Row:
    if not (found := snapshot.rows("FROM gold.documents WHERE doc_id = ?", [doc_id])):
        raise AssayError(f"no document {doc_id} had been published and imported by {snapshot.as_of}")
    return found[0]


def original(snapshot: Snapshot, document: Row) -> bytes:
    """The imported file, if it still has its hash."""
    try:
        return bronze.get(snapshot.home, document["sha256"])
    except Unreadable as error:
        raise Unverified(f"withheld: {document['name']} is cited, but {error}") from None


def contents(snapshot: Snapshot, document: Row) -> Row:
    """Its Items, notes and pages, the other documents of its submission, and how a dataset's rows fared."""
    doc_id, is_report = document["doc_id"], document["kind"] in _REPORTS

    def rows(query: str, applies: bool) -> list[Row]:
        return snapshot.rows(query, [doc_id]) if applies else []

    # `gold.pages` would open every document's text.
    wanted = {str(Locator(doc_id, f"p{n}")): n for n in range(1, (document["page_count"] or 0) + 1)}
    passages = texts.get(snapshot.con, snapshot.home, [document["text_id"]], list(wanted)) if wanted else {}
    turns = {turn["page_no"]: turn for turn in _turns(snapshot, document)}
    conditions = {row["page_no"]: row for row in rows("FROM gold.page_conditions WHERE doc_id = ?", bool(wanted))}
    return {
        "pages": [
            {"page_no": n, "printed_page": passages[place].printed_page, "turn": turns.get(n)}
            | conditions.get(n, {"ocr": False, "gap": None})
            for place, n in wanted.items()
        ],
        "items": rows(
            """SELECT item, title, min(page_no) AS first_page, max(page_no) AS last_page
               FROM gold.section_pages WHERE doc_id = ? GROUP BY item, title
               ORDER BY first_page, split_part(item, '.', -2), try_cast(regexp_extract(item, '[0-9]+') AS INT), item""",
            is_report,
        ),
        "notes": rows(
            "SELECT number AS item, title, first_page, last_page FROM gold.notes WHERE doc_id = ? ORDER BY note_no",
            is_report,
        ),
        "companions": rows(
            """SELECT doc_id, title FROM gold.documents
               WHERE split_part(doc_id, '-', 1) = split_part($1, '-', 1) AND doc_id <> $1
               ORDER BY length(doc_id), doc_id""",
            is_report,
        ),
        "counts": rows("FROM gold.row_counts WHERE doc_id = ? AND rows_in > 0 ORDER BY table_name", not wanted),
    }


def setting(snapshot: Snapshot, document: Row, passage: Passage) -> Row:
    """What surrounds a passage: its citation and class, its Items, its headings, its speaker and how it was read."""
    locator = Locator(document["doc_id"], passage.part)
    place, kind = [locator.doc_id, locator.page_no], document["kind"]

    def on_page(columns: str, view: str, applies: bool = True) -> list[Row]:
        query = f"SELECT {columns} FROM gold.{view} WHERE doc_id = ? AND page_no = ?"
        return snapshot.rows(query, place) if applies and locator.page_no else []

    is_named = kind in ("call", "trial", "article")
    headings = on_page("position", "headings", not is_named and kind != "label")
    headings += [
        section for section in on_page("position, heading", "label_sections", kind == "label") if section["heading"]
    ]
    return {
        "locator": locator,
        "citation": gate.citation(document, passage),
        "claim_class": gate.class_at(document, locator),
        "items": on_page("item, title", "section_pages", kind in _REPORTS),
        # A study's page opens with its name, and an article with its title.
        "headings": {0} if kind in ("trial", "article") else {heading["position"] for heading in headings},
        "condition": next(iter(on_page("ocr, gap", "page_conditions", not is_named and kind != "label")), None),
        "turn": next(iter(_turns(snapshot, document, locator.page_no)), None),
    }


def call_of(snapshot: Snapshot, document: Row) -> Row | None:
    query = "SELECT publisher, grade, reason FROM gold.calls WHERE doc_id = ?"
    return next(iter(snapshot.rows(query, [document["doc_id"]])), None) if document["kind"] == "call" else None


def _turns(snapshot: Snapshot, document: Row, page_no: int | None = None) -> list[Row]:
    query = """SELECT page_no, speaker, role, affiliation, part, question_page_no FROM gold.call_turns
               WHERE doc_id = $1 AND ($2 IS NULL OR page_no = $2)"""
    return snapshot.rows(query, [document["doc_id"], page_no]) if document["kind"] == "call" else []


def figures(snapshot: Snapshot, terms: str) -> Row:
    """A stored value's `operands`, each read again, and their `total` if they have one unit."""
    signed = list(split_terms(terms))
    evidence = gate.reread(snapshot, {figure_id for _, figure_id in signed})
    # The terms come from a reader, so one that is missing shows no damage to the store.
    if missing := {figure_id for _, figure_id in signed} - evidence.keys():
        raise AssayError(f"no figure {min(missing)} had been published and imported by {snapshot.as_of}")
    operands = [asdict(evidence[figure_id]) | {"sign": sign, "figure_id": figure_id} for sign, figure_id in signed]
    is_sum = len({operand["unit"] for operand in operands}) == 1
    return {
        "operands": operands,
        "total": gate.total(terms, evidence) if is_sum else None,
        "claim_class": derived_class(operand["claim_class"] for operand in operands),
    }


def print_of(snapshot: Snapshot, figure_id: str) -> Row:
    """A figure's `place` in its passage, and the day on which it was published there."""
    query = "SELECT position, printed, published_at FROM gold.figures WHERE figure_id = ?"
    position, printed, published_at = snapshot.rows(query, [figure_id])[0].values()
    return {"place": slice(position, position + len(printed)), "published_at": published_at}
