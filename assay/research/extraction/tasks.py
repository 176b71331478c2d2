"""What a model is asked for each kind of proposal, and the shape of its reply."""

from pydantic import BaseModel, Field

from assay.model.extraction import Kind, Said, SaidFigure, SaidResult, SaidTerm, SaidTriple
from assay.model.roles import ChatRole
from assay.signals.proposals.terms import CLAUSES
from assay.signals.proposals.triples import RELATIONS

MOST_FROM_A_PAGE = 100


class Reply(BaseModel):
    def said(self) -> list[Said]:
        [listed] = vars(self).values()
        return list(listed)


class Triples(Reply):
    triples: list[SaidTriple] = Field(max_length=MOST_FROM_A_PAGE)


class DealTerms(Reply):
    terms: list[SaidTerm] = Field(max_length=MOST_FROM_A_PAGE)


class Results(Reply):
    results: list[SaidResult] = Field(max_length=MOST_FROM_A_PAGE)


class FigureValues(Reply):
    values: list[SaidFigure] = Field(max_length=MOST_FROM_A_PAGE)


REPLIES: dict[Kind, type[Reply]] = {"triples": Triples, "deals": DealTerms, "results": Results, "figures": FigureValues}
ROLES: dict[Kind, ChatRole] = {"triples": "extract", "deals": "extract", "results": "extract", "figures": "vision"}

_QUOTING = (
    "Use only the exhibit `page`. Copy each quote from it word for word, and each name and number as the quote prints "
    "it. Calculate nothing. Leave out whatever is planned, supposed, denied or superseded. An empty list is a good "
    "answer where the page states nothing of the kind."
)
_RELATIONS = "; ".join(f"{relation.subject} {name} {relation.object}" for name, relation in RELATIONS.items())
TASKS: dict[Kind, str] = {
    "triples": f"List the relations that the page states. The predicates, between the kinds of their subject and "
    f"object, are: {_RELATIONS}. One sentence must hold both names. Where a filer says we or our, give that word as "
    f"the subject. Name a trial by its NCT number or its acronym. {_QUOTING}",
    "deals": "List the final terms of the one takeover, licence or sale of assets that the document is about. They "
    "are: target and acquirer (names; the acquirer is the parent, and not its merger subsidiary); cash_per_share; "
    "cvr_max_per_share (the most that a share's contingent value rights pay); exchange_ratio; upfront; milestones (the "
    f"most that they pay); termination_fee (paid by the target); and {', '.join(CLAUSES)} (only where there is a "
    f"contingent value right, a material adverse effect clause, or an election of cash or stock). {_QUOTING}",
    "results": "List the efficacy results that the page reports of a clinical trial, one for each number. Give no "
    "confidence limit, p-value, count of participants or adverse event. From a table, quote the rows from its heading "
    f"down to the result's. {_QUOTING}",
    "figures": "The image is one page. List the efficacy results of a clinical trial that its charts show and its "
    "text does not, one for each number. Prefer a printed label to a reading of an axis. A person will check each "
    "against the image. Give an empty list if there is no such chart.",
}
