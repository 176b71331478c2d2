"""Two skeptics and the reader argue a candidate over two rounds, and a synthesiser rules. None of them sees a name."""

from collections.abc import Sequence
from string import ascii_uppercase
from typing import NamedTuple

from pydantic import BaseModel, Field

from assay.evidence.models import Exhibit, Models
from assay.evidence.sentences import Gate
from assay.model.locator import Locator
from assay.model.roles import ChatRole
from assay.model.sentences import Citation, Quantity, Sentence, Source, Statement
from assay.research.review.masks import Mask
from assay.research.review.shapes import Speaker, Trial, Turn

ROUNDS = (1, 2)
_MANNER = """
Names are masked, as in [COMPANY-A]: copy such aliases exactly, and do not guess who is meant. Make one point, in one
sentence, and rest it on words copied exactly from one exhibit whose label starts with "passage". Use no number, date or
name that is not in those words or in the measurements. Answer the earlier arguments, if there are any."""
_TASKS: dict[Speaker, str] = {
    "materiality skeptic": "You are a skeptic of materiality. Say whether this finding is too small or too remote to "
    "change what an investor thinks the company is worth. If it is not, concede that it stands.",
    "obviousness skeptic": "You are a skeptic of novelty. Say whether this finding is boilerplate that peers share, or "
    "is already in the company's own headlines. If it is neither, concede that it stands.",
    "reader": "You put this finding forward. Reply to the skeptics' latest arguments, or concede that it falls.",
    "synthesiser": "Weigh the arguments and rule. The finding stands unless a skeptic has shown from the passages that "
    "it is immaterial or obvious, and the reader has not answered that.",
}


class Argument(BaseModel):
    point: str = Field(description="One sentence.")
    exhibit: str = Field(description='The label of the passage that it rests on, such as "passage A".')
    quote: str = Field(description="Words copied exactly from that passage.")
    stands: bool = Field(description="Whether the finding deserves an investor's time.")


class Hearing(NamedTuple):
    turns: tuple[Turn, ...]
    ruling: Turn | None
    why_not: str = ""
    """Why the synthesiser has not ruled."""


class Panel:
    def __init__(self, models: Models, gate: Gate) -> None:
        self._models, self._gate = models, gate

    def hear(self, finding: Sentence, trials: Sequence[Trial], mask: Mask) -> Hearing:
        """Raises ModelFailed."""
        claim = self._gate.judge(finding)
        if not isinstance(claim, Statement) or not any(citation.quote for citation in claim.citations):
            return Hearing((), None, "there were no verified words to argue from")
        measured = [self._gate.judge(trial.sentence) for trial in trials if trial.sentence]
        file = _File(claim, [each for each in measured if isinstance(each, Statement)], trials, mask)
        turns: list[Turn] = []
        for number in ROUNDS:
            # The skeptics of one round do not hear each other.
            turns += [
                *self._turn("materiality skeptic", number, file, turns),
                *self._turn("obviousness skeptic", number, file, turns),
            ]
            turns += self._turn("reader", number, file, turns)
        if not (last := self._turn("synthesiser", None, file, turns)):
            return Hearing(tuple(turns), None, "the synthesiser's reason failed the gate")
        if not last[0].stands and all(turn.stands for turn in turns if turn.speaker != "reader"):
            return Hearing(tuple(turns), None, "the synthesiser vetoed what no skeptic had objected to")
        return Hearing((*turns, *last), last[0])

    def _turn(self, speaker: Speaker, number: int | None, file: "_File", heard: Sequence[Turn]) -> list[Turn]:
        """Empty if the gate withholds the argument, which then nobody hears."""
        role: ChatRole = "synthesise" if speaker == "synthesiser" else "judge"
        argument = self._models.propose(role, _TASKS[speaker] + _MANNER, file.exhibits(heard), Argument)
        sentence = file.unmasked(argument, self._models.name(role))
        turn = Turn(speaker=speaker, round=number, stands=argument.stands, sentence=sentence)
        return [turn] if self._gate.admit([sentence]) else []


class _File:
    """What the speakers may see of one candidate."""

    def __init__(self, claim: Statement, measured: Sequence[Statement], trials: Sequence[Trial], mask: Mask) -> None:
        self._mask, statements = mask, [claim, *measured]
        # Of a measurement only its quotes, since the lines of a company's size would bury the rest.
        cited: list[Citation | Source] = [*claim.citations, *(source for each in measured for source in each.sources)]
        sources = dict.fromkeys(Source(locator=each.locator, quote=each.quote) for each in cited if each.quote)
        self._passages = {f"passage {letter}": source for letter, source in zip(ascii_uppercase, sources, strict=False)}
        self._quantities: tuple[Quantity, ...] = tuple(q for each in statements for q in each.quantities)
        self._doc_ids = tuple(sorted({Locator.parse(place).doc_id for each in statements for place in each.locators}))
        notes = [f"{trial.rule}: {trial.note}" for trial in trials if trial.note]
        self._texts = {"finding": claim.text, "measurements": "\n".join([*(each.text for each in measured), *notes])}
        self._texts |= {label: source.quote or "" for label, source in self._passages.items()}

    def exhibits(self, heard: Sequence[Turn]) -> list[Exhibit]:
        said = {f"{turn.speaker}, round {turn.round}": _heard(turn) for turn in heard}
        return [Exhibit(label, self._mask.hide(text), self._doc_ids) for label, text in (self._texts | said).items()]

    def unmasked(self, argument: Argument, model: str | None) -> Sentence:
        """An exhibit that does not exist leaves the argument with no source, and the gate withholds it."""
        passage = self._passages.get(argument.exhibit.strip())
        words = passage.quote or "" if passage else ""
        quote = self._mask.restore(argument.quote, words) if argument.quote.strip() else None
        return Sentence(
            text=self._mask.restore(argument.point, words),
            sources=(Source(locator=passage.locator, quote=quote),) if passage and quote else (),
            quantities=self._quantities if passage and quote else (),
            nature="opinion",
            model=model,
        )


def _heard(turn: Turn) -> str:
    stance = "It stands." if turn.stands else "It falls."
    return f"{stance} {turn.sentence.text} Relying on: {turn.sentence.sources[0].quote}"
