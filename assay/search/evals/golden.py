"""Golden sets: questions, each with the pages that answer it. In a set of answers, each has a key too."""

import hashlib
import re
import tomllib
from collections import defaultdict
from collections.abc import Iterable
from datetime import date
from importlib.resources import files
from pathlib import Path
from typing import Annotated, Any, Generic, Literal, NamedTuple, Self, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, NonNegativeInt, StringConstraints, ValidationError

from assay.model.errors import AssayError
from assay.search.searcher import Stage
from assay.store.snapshot import Row

Measure = Literal["recall@1", "recall@5", "recall@10", "mrr"]

_FILES = {file.name.removesuffix(".toml"): file for file in files("assay.search.evals").joinpath("sets").iterdir()}
SHIPPED = {name: _FILES[name] for name in sorted(_FILES, key=lambda name: (name.endswith("answers"), name))}


class GoldPage(NamedTuple):
    document: str
    """A doc_id, or the name of an imported file."""
    place: int | str
    """A page's number, or the key of a dataset's row."""

    @property
    def part(self) -> str:
        return f"{'p' if isinstance(self.place, int) else 'r'}{self.place}"

    def __str__(self) -> str:
        return f"{self.document}#{self.part}"


def _gold_page(written: object) -> GoldPage:
    if match := re.fullmatch(r"(.+)#p([1-9]\d*)", str(written)):
        return GoldPage(match[1], int(match[2]))
    raise ValueError(f"{written!r} is not written like DOC_ID#p12 or report.pdf#p12")


def _page_or_row(written: object) -> GoldPage:
    row = re.fullmatch(r"(.+)#r(\S+)", str(written))
    return GoldPage(row[1], row[2]) if row else _gold_page(written)


def _listed(written: object) -> list[object]:
    """One thing needs no brackets, and a number or a date no quotation marks."""
    return [str(each) if type(each) in (int, float, date) else each for each in _as_list(written)]


def _as_list(written: object) -> list[object]:
    return written if isinstance(written, list) else [written]


_Pages = tuple[Annotated[GoldPage, BeforeValidator(_gold_page)], ...]
_Places = tuple[Annotated[GoldPage, BeforeValidator(_page_or_row)], ...]
_Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
_Share = Annotated[float, Field(ge=0, le=1)]
_Wordings = Annotated[tuple[_Text, ...], BeforeValidator(_listed), Field(min_length=1)]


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
        return [part for part in (self.pages, self.and_pages) if part]

    def model_post_init(self, _: Any, /) -> None:
        if not self.pages:
            raise ValueError("a question needs at least one page")


class KeyedQuestion(Question):
    """A question for `assay ask`."""

    pages: _Places = ()
    and_pages: _Places = ()
    states: Annotated[tuple[_Wordings, ...], BeforeValidator(_as_list)] = ()
    """The key: each fact that a right answer states, in any one of its wordings."""
    unanswerable: _Text | None = None
    """Why the right answer is a refusal."""

    def model_post_init(self, _: Any, /) -> None:
        if self.unanswerable and (self.states or self.parts):
            raise ValueError("an unanswerable question has no `states` and no pages")
        if not self.unanswerable and not (self.states and self.pages):
            raise ValueError("in a set of answers, a question needs `states` and `pages`, or else `unanswerable`")


_Q = TypeVar("_Q", bound=Question)


class _Set(BaseModel, Generic[_Q]):
    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True)

    name: _Text
    version: _Text
    sha256: str
    """Of the set's file, which shows an edit that left the version alone."""
    description: str = ""
    labelling: str = ""
    as_of: date | None = None
    """For the questions that have no date of their own."""
    questions: dict[str, _Q] = Field(min_length=1)

    def without_holdout(self) -> Self:
        return self.model_copy(update={"questions": {name: q for name, q in self.questions.items() if not q.holdout}})

    def days(self, today: date) -> dict[str, date]:
        """When each question is asked. Its own date never shows what the reader's date hides."""
        return {name: min(q.as_of or self.as_of or today, today) for name, q in self.questions.items()}


class GoldenSet(_Set[Question]):
    floors: dict[Stage, dict[Measure, _Share]] = {}


class AnswerFloors(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    right: _Share | None = None
    refused: _Share | None = None
    faithfulness: _Share | None = None
    answer_relevance: _Share | None = None
    context_precision: _Share | None = None
    context_recall: _Share | None = None
    unverified: NonNegativeInt = 0
    """The most sentences, where the others are the least share."""


class AnswerSet(_Set[KeyedQuestion]):
    floors: AnswerFloors = AnswerFloors()
    sample: _Share = 0.1
    """The share of the answers that a person checks."""


class Library:
    """Finds a set's pages among some documents."""

    def __init__(self, documents: Iterable[Row]) -> None:
        self._called: defaultdict[str, list[Row]] = defaultdict(list)
        for document in documents:
            self._called[document["doc_id"]].append(document)
            # A filing's exhibits share its file, whose name stands for the first document alone.
            if "-" not in document["doc_id"]:
                self._called[document["name"]].append(document)

    def locators(self, part: tuple[GoldPage, ...]) -> set[str]:
        return {
            f"{document['doc_id']}#{page.part}"
            for page in part
            for document in self._called[page.document]
            if isinstance(page.place, str) or page.place <= document["page_count"]
        }

    def lacking(self, question: Question) -> list[GoldPage]:
        """The pages of each part that these documents have no way to answer."""
        return [page for part in question.parts if not self.locators(part) for page in part]


def read(name_or_path: str) -> GoldenSet | AnswerSet:
    """A shipped set, a TOML file, or FinanceBench's JSON lines."""
    try:
        content = (SHIPPED.get(name_or_path) or Path(name_or_path)).read_bytes()
    except OSError as error:
        shipped = ", ".join(sorted(SHIPPED))
        raise AssayError(f"{name_or_path}: {error.strerror}. Give a set's file, or one of: {shipped}") from None
    try:
        text = content.decode("utf-8-sig")
        stated = _financebench(text) if text.lstrip().startswith("{") else tomllib.loads(text)
        shape = AnswerSet if _has_keys(stated.get("questions")) else GoldenSet
        return shape.model_validate(stated | {"sha256": hashlib.sha256(content).hexdigest()})
    except ValueError as error:
        raise AssayError(f"{name_or_path} is not a golden set: {_cause(error)}") from None


def _has_keys(questions: object) -> bool:
    listed = questions.values() if isinstance(questions, dict) else ()
    return any(isinstance(question, dict) and question.keys() & {"states", "unanswerable"} for question in listed)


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
