"""Golden sets: questions, each with the pages that answer it."""

import hashlib
import re
import tomllib
from datetime import date
from importlib.resources import files
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, NonNegativeInt, StringConstraints, ValidationError

from assay.model.errors import AssayError
from assay.search.searcher import Stage

Measure = Literal["recall@1", "recall@5", "recall@10", "mrr"]

SHIPPED = {
    file.name.removesuffix(".toml"): file
    for file in sorted(files("assay.search.evals").joinpath("sets").iterdir(), key=lambda file: file.name)
}


class GoldPage(NamedTuple):
    document: str
    """A doc_id, or the name of an imported file."""
    page_no: int

    def __str__(self) -> str:
        return f"{self.document}#p{self.page_no}"


def _gold_page(written: object) -> GoldPage:
    if match := re.fullmatch(r"(.+)#p([1-9]\d*)", str(written)):
        return GoldPage(match[1], int(match[2]))
    raise ValueError(f"{written!r} is not written like DOC_ID#p12 or report.pdf#p12")


_Pages = tuple[Annotated[GoldPage, BeforeValidator(_gold_page)], ...]
_Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]


class Question(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    text: _Text
    pages: _Pages
    """Any one of these answers it."""
    and_pages: _Pages = ()
    """A question in two parts, such as one about two companies, needs one of these as well."""
    kind: _Text = "other"
    holdout: bool = False
    as_of: date | None = None

    @property
    def parts(self) -> list[tuple[GoldPage, ...]]:
        return [self.pages, self.and_pages] if self.and_pages else [self.pages]

    def model_post_init(self, _: Any, /) -> None:
        if not self.pages:
            raise ValueError("a question needs at least one page")


class GoldenSet(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True)

    name: _Text
    version: _Text
    sha256: str
    """Of the set's file, which shows an edit that left the version alone."""
    description: str = ""
    labelling: str = ""
    floors: dict[Stage, dict[Measure, Annotated[float, Field(ge=0, le=1)]]] = {}
    questions: dict[str, Question] = Field(min_length=1)

    def without_holdout(self) -> "GoldenSet":
        return self.model_copy(update={"questions": {name: q for name, q in self.questions.items() if not q.holdout}})


def read(name_or_path: str) -> GoldenSet:
    """A shipped set, a TOML file, or FinanceBench's JSON lines."""
    try:
        content = (SHIPPED.get(name_or_path) or Path(name_or_path)).read_bytes()
    except OSError as error:
        shipped = ", ".join(SHIPPED)
        raise AssayError(f"{name_or_path}: {error.strerror}. Give a set's file, or one of: {shipped}") from None
    try:
        text = content.decode("utf-8-sig")
        stated = _financebench(text) if text.lstrip().startswith("{") else tomllib.loads(text)
        return GoldenSet.model_validate(stated | {"sha256": hashlib.sha256(content).hexdigest()})
    except ValueError as error:
        raise AssayError(f"{name_or_path} is not a golden set: {_cause(error)}") from None


class _Evidence(BaseModel):
    doc_name: str
    evidence_page_num: NonNegativeInt
    """Counted from zero."""


class _FinanceBenchLine(BaseModel):
    financebench_id: str
    question: str
    question_type: str = "other"
    evidence: list[_Evidence]


def _financebench(text: str) -> dict[str, Any]:
    questions = {}
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip():
            continue
        try:
            asked = _FinanceBenchLine.model_validate_json(line)
        except ValidationError as error:
            raise ValueError(f"line {number}: {_cause(error)}") from None
        if asked.financebench_id in questions:
            raise ValueError(f"line {number} repeats {asked.financebench_id}")
        pages = [f"{evidence.doc_name}.pdf#p{evidence.evidence_page_num + 1}" for evidence in asked.evidence]
        questions[asked.financebench_id] = {"text": asked.question, "kind": asked.question_type, "pages": pages}
    labelling = "Labelled by the authors of FinanceBench (Islam et al., 2023)."
    return {"name": "financebench", "version": "unstated", "labelling": labelling, "questions": questions}


def _cause(error: ValueError) -> str:
    if not isinstance(error, ValidationError):
        return str(error)
    faults = ((".".join(map(str, each["loc"])), each["msg"].removeprefix("Value error, ")) for each in error.errors())
    return "; ".join(f"{place}: {fault}" if place else fault for place, fault in faults)
