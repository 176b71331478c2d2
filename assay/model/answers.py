"""What was asked and answered on calls."""

from typing import Literal

from assay.model.derived import Quoted

Deflection = Literal["refusal", "unable", "later", "off topic"]
