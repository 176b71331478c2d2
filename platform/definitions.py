"""What `dagster dev` and `assay up` load: the graph of the store in ASSAY_HOME."""

from assay.platform.graph import build_definitions
from assay.store.home import Home

defs = build_definitions(Home.at())
