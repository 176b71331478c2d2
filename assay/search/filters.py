"""What a person has said that every hit must be. Unlike what the router reads, these are never relaxed."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date

from tantivy import Query

from assay.model.errors import AssayError
from assay.model.time import as_date
from assay.search import index
from assay.search.periods import periods_in
from assay.search.shelf import KINDS, Period, Shelved
from assay.store.snapshot import Snapshot

_SECTION_NAMES = {"md&a": "discussion and analysis", "mda": "discussion and analysis"}


@dataclass(frozen=True)
class Filters:
    """A hit meets one value of each kind that is given."""

    companies: Sequence[str] = ()
    drugs: Sequence[str] = ()
    trials: Sequence[str] = ()
    forms: Sequence[str] = ()
    sections: Sequence[str] = ()
    periods: Sequence[str] = ()

    def select(self, documents: list[Shelved]) -> list[Shelved]:
        """Those of a wanted form and period."""
        if self.forms:
            wanted = set(map(_squeezed, self.forms))
            kinds = {
                kind
                for kind, (_, called) in KINDS.items()
                for f in self.forms
                if not re.search(r"\d", f) and re.fullmatch(called, f, re.I)
            }
            documents = [d for d in documents if d.kind in kinds or wanted & _form_names(d)]
        if periods := list(map(_period, self.periods)):
            documents = [document for document in documents if any(_is_of(document, period) for period in periods)]
        return documents

    def in_sections(self, snapshot: Snapshot, documents: list[Shelved]) -> Iterator[Query]:
        """The pages of each section: an Item by its number or title, or a label's section by its name."""
        for typed in self.sections:
            name = re.sub(r"(?i)^item\s*|\.$", "", re.sub(r"(?i)^part\s+(I+)\W+(?:item\s*)?", r"\1.", typed.strip()))
            name = _SECTION_NAMES.get(name.lower(), name)
            is_number = bool(re.fullmatch(r"(?i)(?:I+\.)?\d+[A-Z]?", name))
            condition = (
                "upper($2) IN (item, split_part(item, '.', 2))" if is_number else "contains(lower(title), lower($2))"
            )
            text_ids = {document.row["doc_id"]: document.text_id for document in documents}
            rows = snapshot.rows(
                f"""SELECT doc_id, page_no FROM gold.section_pages
                    WHERE doc_id IN (SELECT unnest($1::VARCHAR[])) AND {condition}""",
                [list(text_ids), name],
            )
            yield index.among("page", [str(index.PageKey(text_ids[row["doc_id"]], row["page_no"])) for row in rows])
            if not is_number and (letters := re.findall(r"[^\W\d_]+", name)):
                yield Query.regex_query(index.SCHEMA, "printed_page", f"(?i).*{'.+'.join(letters)}.*")


def _squeezed(form: str) -> str:
    return re.sub(r"[\s-]|^FORM", "", form.upper())


def _form_names(document: Shelved) -> set[str]:
    """10-K also finds a 10-K/A, and EX-99 an EX-99.1."""
    form = _squeezed(document.row["form"] or "")
    return {form, form.removesuffix("/A"), form.partition(".")[0], document.row["kind"].upper()}


def _period(text: str) -> Period | date:
    if found := [period for match, period in periods_in(text.strip()) if match[0] == text.strip()]:
        return found[0].day or found[0]
    try:
        return as_date(text)
    except ValueError:
        raise AssayError(f"{text!r} is not a period. Write 2025, 2025Q3 or 2025-09-30") from None


def _is_of(document: Shelved, period: Period | date) -> bool:
    if isinstance(period, date):
        return bool(document.row["period_end"] == period)
    own = document.period
    return own is not None and own.year == period.year and period.quarter in (None, own.quarter or 4)
