"""Calls: the questions that went unanswered, and the topics that came and went."""

from assay.model.answers import Answer, CallPhrase, DrugAlias
from assay.signals.findings import Detector
from assay.signals.findings.calls.aliases import drug_aliases
from assay.signals.findings.calls.exchanges import answers
from assay.signals.findings.calls.ranking import call_findings
from assay.signals.findings.calls.topics import call_phrases
from assay.store.derivation import Derivation

_TEXTS, _PAGES, _TURNS = "staging.stg_texts", "staging.stg_pages", "staging.stg_turns"
_NAMES = "staging.stg_drug_names"

DETECTOR = Detector(
    "calls",
    [_TURNS, str(Answer.table), str(CallPhrase.table)],
    call_findings,
    tables=[
        Derivation(Answer.table, [_TURNS, _PAGES], answers, by="doc_id", watched=[_TURNS]),
        Derivation(DrugAlias.table, [_TEXTS, _PAGES], drug_aliases, by="doc_id", watched=[_TEXTS]),
        # By company, since a name learnt today changes how all of its earlier calls count towards the next one.
        Derivation(CallPhrase.table, ["staging.stg_speech", _NAMES], call_phrases, watched=[_TURNS, _NAMES]),
    ],
)
