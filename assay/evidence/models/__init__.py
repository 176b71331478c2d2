"""Language models, by role. They propose, and the gate decides."""

from assay.evidence.models.calls import Models
from assay.evidence.models.prompts import Exhibit
from assay.evidence.models.records import ModelFailed

__all__ = ["Exhibit", "ModelFailed", "Models"]
