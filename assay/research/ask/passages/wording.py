"""A language model's wording of an answer, from the context alone. The caller's gate decides what is shown."""

from dataclasses import replace

from pydantic import BaseModel, Field

from assay.evidence.models import Exhibit, ModelFailed, Models
from assay.evidence.sentences import Gate
from assay.model.questions import Excerpt, Query, Reply
from assay.model.roles import ChatRole
from assay.model.sentences import Sentence, Source, Statement
from assay.store.snapshot import Snapshot

_ROLE: ChatRole = "synthesise"
_MOST_SENTENCES = 4
_TASK = f"""\
Answer the question in the exhibit labelled "question", from the other exhibits and from nothing else.
Each of those is an excerpt of a page, and its label is the page's locator. The weightiest comes first.
If they do not state what is asked, of the very company, drug, trial and period that it is asked of, or if the \
question's premise is false, set `answers` to false and give no sentences. To mention a topic is not to answer.
Otherwise give at most {_MOST_SENTENCES} short sentences, the direct answer first. Keep close to the excerpts' words.
For each sentence give its grounds: a locator, and a quote copied letter for letter from that excerpt.
Every number, date and name in a sentence must stand in its quotes. Do no arithmetic.
Prefer an excerpt without a caveat to one with."""


class Ground(BaseModel):
    locator: str
    quote: str


class Proposal(BaseModel):
    text: str
    grounds: list[Ground] = Field(max_length=_MOST_SENTENCES)


class Wording(BaseModel):
    answers: bool
    sentences: list[Proposal] = []


def worded(snapshot: Snapshot, question: str, reply: Reply) -> Reply:
    """The reply as it is, unless a model is set to synthesise. Sentences that will be withheld stay, for the log."""
    models, excerpts = Models(snapshot), [excerpt for excerpt in reply.context if excerpt.route == "search"]
    if not excerpts or not (model := models.name(_ROLE)):
        return reply

    def ended(query: Query, sentences: list[Sentence], *warnings: str) -> Reply:
        return replace(
            reply, sentences=sentences, queries=[*reply.queries, query], warnings=[*reply.warnings, *warnings]
        )

    asked = Query(route="model", query=f"{model}, on the context", status="not_found")
    try:
        wording = models.propose(_ROLE, _TASK, [Exhibit("question", question, ()), *_exhibits(excerpts)], Wording)
    except ModelFailed as failure:
        failed = asked.model_copy(update={"status": "query_failed"})
        return ended(failed, reply.sentences, f"no model worded this answer: {failure}")
    if not wording.answers or not wording.sentences:
        doubt = [f"{model} found no answer in these passages, so read them with care"] if reply.sentences else []
        return ended(asked, reply.sentences, *doubt)

    proposed = [_sentence(proposal, model) for proposal in wording.sentences[:_MOST_SENTENCES]]
    gate, shown = Gate(snapshot, "ask"), {excerpt.locator for excerpt in excerpts}
    verdicts = [(sentence, isinstance(gate.judge(sentence), Statement)) for sentence in proposed]
    failing = [sentence for sentence, passes in verdicts if not passes]
    # A true quote of a page that the model was not shown can only have been planted.
    passing = [s for s, passes in verdicts if passes and all(source.locator in shown for source in s.sources)]
    # What code computed always stands. So does a quote, unless the model's answer is whole and covers its document.
    covered = set() if failing else {_doc_id(source.locator) for sentence in passing for source in sentence.sources}
    computed = [sentence for sentence in reply.sentences if not _is_extract(sentence, shown)]
    extracts = [s for s in reply.sentences if s not in computed and _doc_id(s.sources[-1].locator) not in covered]
    done = asked.model_copy(update={"status": "found" if passing else "not_found", "rows": len(passing)})
    return ended(done, [*computed, *passing, *extracts, *failing], *_caveats(passing, excerpts, reply))


def _exhibits(excerpts: list[Excerpt]) -> list[Exhibit]:
    """One for each page."""
    pages: dict[str, list[str]] = {}
    for excerpt in excerpts:
        head = f"[{excerpt.citation}{f'. Caveat: {excerpt.caveat}' if excerpt.caveat else ''}]"
        pages.setdefault(excerpt.locator, [head]).append(excerpt.text)
    return [Exhibit(locator, "\n".join(texts), (_doc_id(locator),)) for locator, texts in pages.items()]


def _sentence(proposal: Proposal, model: str) -> Sentence:
    sources = tuple(Source(locator=ground.locator, quote=ground.quote) for ground in proposal.grounds)
    return Sentence(text=proposal.text, sources=sources, model=model)


def _is_extract(sentence: Sentence, shown: set[str]) -> bool:
    is_shown = any(source.locator in shown for source in sentence.sources)
    return is_shown and not sentence.quantities and sentence.text.endswith("”")


def _caveats(sentences: list[Sentence], excerpts: list[Excerpt], reply: Reply) -> list[str]:
    """Those of the pages that the model chose, and extraction did not."""
    cited = {source.locator for sentence in sentences for source in sentence.sources}
    new = [e for e in excerpts if e.caveat and e.locator in cited and not any(e.caveat in w for w in reply.warnings)]
    return list(dict.fromkeys(f"{excerpt.citation} may be out of date: {excerpt.caveat}" for excerpt in new))


def _doc_id(locator: str) -> str:
    return locator.partition("#")[0]
