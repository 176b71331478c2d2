"""The deflections and the changes of topic that deserve an analyst's attention."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from assay.model.sentences import Quantity
from assay.signals.findings.calls.exchanges import SUBJECTS
from assay.signals.findings.calls.speech import gist, quoted
from assay.signals.timelines import rows_of

# How each kind is put, and what it adds to the weight of its subject.
_DEFLECTIONS = {
    "refusal": ("declined to answer", 0.04),
    "later": ("put off", -0.04),
    "unable": ("could not answer", -0.08),
    "off topic": ("talked past", -0.1),
}
_LONGEST_QUESTION = 220
_NO_SUBJECT = 0.3
_FOR_EACH_ANALYST = 0.08
# Telling words that two deflections on one subject must share to be about the same thing.
_SAME_WALL = 4
_TOPICS = {
    "new": {"warning": 0.58, "drug": 0.42, "metric": 0.4, "name": 0.34, "phrase": 0.28},
    "dropped": {"metric": 0.54, "drug": 0.52, "name": 0.32, "warning": 0.3, "phrase": 0.26},
}
_MOST_OF_A_TREND = 4
_COUNTS = ("mentions", "in_remarks", "by_analysts", "earlier_calls", "earlier_mentions")


def call_findings(turns: pd.DataFrame, answers: pd.DataFrame, phrases: pd.DataFrame) -> Iterator[dict[str, Any]]:
    """Answers that deflect, phrases that are new to a company's calls, and topics that it has dropped."""
    read = turns.loc[turns.preferred.astype(bool), ["doc_id", "page_no", "call_id", "fiscal_period"]]
    deflected = answers[answers.deflected.astype(bool)].merge(read).sort_values(["doc_id", "page_no"])
    for _, own in deflected.groupby("call_id"):
        yield from _deflections(rows_of(own))
    for _, own in phrases.groupby(["call_id", "trend"]):
        yield from _trends(rows_of(own))


def _deflections(answers: list[Any]) -> Iterator[dict[str, Any]]:
    """One for each question. Where several analysts met one wall, the last of them carries the weight."""
    by_question = {answer.before_locator + answer.before_quote: answer for answer in sorted(answers, key=_weight)}
    about = {answer: gist(f"{answer.before_quote} {answer.quote}") for answer in by_question.values()}
    for answer, words in about.items():
        wall = [a for a in about if a.subject and a.subject == answer.subject and len(words & about[a]) >= _SAME_WALL]
        others = len({a.analyst for a in wall if a.page_no < answer.page_no} - {answer.analyst})
        question = f"{answer.analyst or 'an analyst'}'s question{f' on {answer.subject}' if answer.subject else ''}"
        again = f", as the company had with {_count(others, 'other analyst')}" if others else ""
        asked = quoted([answer.before_quote], _LONGEST_QUESTION)
        yield {
            **_cited(answer),
            "about": (answer.doc_id, answer.page_no),
            "kind": "deflection",
            "summary": f"On the {_call(answer)}, {answer.speaker or 'an executive'} {_DEFLECTIONS[answer.kind][0]} "
            f"{question}{again}: “{asked}{'' if asked == answer.before_quote else '…'}”",
            "workings": [Quantity.tallied("other analysts", others, "gold.call_answers")] if others else [],
            "after": answer.kind,
            "materiality": round(_weight(answer) + _FOR_EACH_ANALYST * min(others, 3), 2),
        }


def _weight(answer: Any) -> float:
    return (SUBJECTS[answer.subject].weight if answer.subject else _NO_SUBJECT) + _DEFLECTIONS[answer.kind][1]


def _trends(phrases: list[Any]) -> Iterator[dict[str, Any]]:
    """The weightiest few. Phrases that share a word or a quote are one finding."""
    chosen: list[Any] = []
    for phrase in sorted(phrases, key=lambda phrase: (-_materiality(phrase), -len(phrase.phrase), phrase.phrase)):
        own = set(phrase.phrase.lower().split())
        if not any(own & set(other.phrase.lower().split()) or other.quote == phrase.quote for other in chosen):
            chosen.append(phrase)
    for phrase in chosen[:_MOST_OF_A_TREND]:
        earlier = f"the {phrase.earlier_calls} calls before"
        raised = f"; analysts raised it {_times(phrase.by_analysts)}" if phrase.by_analysts else ""
        if phrase.trend == "new":
            where = f"{phrase.in_remarks} in prepared remarks" if phrase.in_remarks else "only in answers"
            summary = f"said “{phrase.phrase}” {_times(phrase.mentions)} ({where}), and never on {earlier}"
        else:
            summary = f"did not mention “{phrase.phrase}”, after {phrase.earlier_mentions} mentions on {earlier}"
        yield {
            **_cited(phrase),
            "about": (phrase.call_id, phrase.phrase),
            "kind": "new_phrase" if phrase.trend == "new" else "dropped_topic",
            "drug": phrase.phrase if phrase.category == "drug" else None,
            "summary": f"On the {_call(phrase)}, executives {summary}{raised}.",
            "workings": [Quantity.tallied(name, getattr(phrase, name), "gold.call_phrases") for name in _COUNTS],
            "before": f"{_count(phrase.earlier_mentions, 'mention')} in {phrase.earlier_calls} calls",
            "after": _count(phrase.mentions, "mention"),
            "materiality": _materiality(phrase),
        }


def _materiality(phrase: Any) -> float:
    """More for a topic that is said often, that analysts press, and that has a longer history behind it."""
    often = min(0.1, 0.01 * (phrase.mentions or phrase.earlier_mentions / phrase.earlier_calls))
    pressed = min(0.08, 0.03 * phrase.by_analysts)
    thin = 0.05 * (phrase.earlier_calls < 3)
    return float(round(_TOPICS[phrase.trend][phrase.category] + often + pressed - thin, 2))


def _cited(row: Any) -> dict[str, Any]:
    names = "company_key doc_id locator quote before_locator before_quote claim_class valid_from"
    return {name: getattr(row, name) for name in names.split()}


def _call(row: Any) -> str:
    return f"{row.fiscal_period} call" if row.fiscal_period else "call"


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


def _times(number: int) -> str:
    return {1: "once", 2: "twice"}.get(number, f"{number} times")
