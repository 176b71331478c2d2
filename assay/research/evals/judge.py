"""A model's reading of answers against a fixed rubric. It is that model's opinion, and moves no other figure."""

from typing import Literal

from pydantic import BaseModel

from assay.evidence.models import Exhibit, ModelFailed, Models
from assay.model.questions import Answer
from assay.research.evals.marks import as_shown
from assay.search.evals.golden import KeyedQuestion
from assay.store.snapshot import Row

_Mark = Literal["yes", "partly", "no"]
WORTH = {"yes": 1.0, "partly": 0.5, "no": 0.0}

RUBRIC = """\
You mark one answer to an analyst's question about drug makers. The exhibits are the question, the key, the answer and \
the context from which the answer was drawn. Mark each of three criteria apart from the others.

correct. yes: the answer states every fact of the key, of the company and period asked about, and nothing against the \
key. A rounded number counts. partly: it states some of them. no: it states none, or the key says there is no answer.
supported. yes: the context bears out every sentence. partly: it bears out most. no: it does not.
direct. yes: the answer leads with what was asked, and has little else. partly: the reader must look for it. no: it is \
about something else. Length earns nothing."""


class Ruling(BaseModel):
    correct: _Mark
    supported: _Mark
    direct: _Mark


def rule(models: Models, question: KeyedQuestion, parts: list[set[str]], answer: Answer) -> Row:
    """The mark for each criterion, or why there are none."""
    # A question and its key can give away the pages that they were written from.
    keyed = _documents(*set().union(*parts))
    facts = "\n".join(" or ".join(wordings) for wordings in question.states)
    cited = _documents(*(locator for statement in answer.sentences for locator in statement.locators))
    exhibits = [
        Exhibit("question", f"{question.text} (asked on {answer.as_of})", keyed),
        Exhibit("key", facts or f"There is no answer. {question.unanswerable}", keyed),
        Exhibit("answer", "\n".join(map(as_shown, answer.sentences)), cited),
        *(
            Exhibit(f"context {place}", f"{excerpt.citation}\n{excerpt.text}", _documents(excerpt.locator))
            for place, excerpt in enumerate(answer.context, 1)
        ),
    ]
    try:
        return {**models.propose("judge", RUBRIC, exhibits, Ruling).model_dump(), "failed": None}
    except ModelFailed as failure:
        return {**dict.fromkeys(Ruling.model_fields), "failed": str(failure)}


def _documents(*locators: str) -> tuple[str, ...]:
    return tuple(sorted({locator.partition("#")[0] for locator in locators}))
