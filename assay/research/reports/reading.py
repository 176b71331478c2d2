"""A language model's reading of a report's evidence, where one is set."""

from pydantic import BaseModel, Field

from assay.evidence.models import Exhibit, ModelFailed, Models
from assay.evidence.sentences import Gate
from assay.model.briefs import Section
from assay.model.sentences import Sentence

_TASK = """Each exhibit is a verified statement about one drugmaker. In up to three sentences, say what an analyst
should make of them together. With each sentence, list the labels of the exhibits that it rests on. State no number,
date or name that those do not. Never advise anyone on a stock."""
_MOST = 30


class Thought(BaseModel):
    sentence: str = Field(max_length=600)
    exhibits: list[str] = Field(max_length=6)


class Reading(BaseModel):
    thoughts: list[Thought] = Field(max_length=3)


def reading(gate: Gate, sections: list[Section], warnings: list[str]) -> list[Section]:
    models = Models(gate.snapshot)
    if not (model := models.name("synthesise")):
        return []
    told = (said for section in sections if section.layout in ("prose", "list") for said in section.statements)
    facts = {f"S{n}": said for n, said in enumerate([said for said in told if said.nature == "fact"][:_MOST], 1)}
    exhibits = [
        Exhibit(label, said.text, tuple({locator.partition("#")[0] for locator in said.locators}))
        for label, said in facts.items()
    ]
    try:
        thoughts = models.propose("synthesise", _TASK, exhibits, Reading).thoughts
    except ModelFailed as failure:
        warnings.append(f"the report has no reading by a model: {failure}")
        return []

    def opinion(thought: Thought) -> Sentence:
        cited = [facts[label] for label in thought.exhibits if label in facts]
        return Sentence(
            text=thought.sentence,
            sources=tuple(source for said in cited for source in said.sources),
            quantities=tuple(quantity for said in cited for quantity in said.quantities),
            nature="opinion",
            model=model,
        )

    section = gate.section("A model's reading", map(opinion, thoughts), layout="prose")
    return [section] if section.statements else []
