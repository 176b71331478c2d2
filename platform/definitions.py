"""What `dagster dev` and `assay up` load: the graph of the store in ASSAY_HOME."""

from assay.store.home import Home

from .graph import build_definitions

defs = build_definitions(Home.at())
