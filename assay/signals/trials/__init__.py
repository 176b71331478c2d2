"""Each study's versions, what changed between them, and which of those changes are news."""

from assay.model.trials import Trial, TrialChange
from assay.signals.findings import Detector
from assay.signals.trials.news import trial_news
from assay.signals.trials.versions import trial_changes, trials
from assay.store.derivation import Derivation

TABLES = [
    Derivation(Trial.table, ["silver.studies"], trials, by="nct_id"),
    Derivation(TrialChange.table, ["silver.studies"], trial_changes, by="nct_id"),
]
DETECTOR = Detector("trials", ["silver.trial_changes", "silver.trials", "silver.organisations"], trial_news, by=None)
