"""The knowledge graph of the real corpus."""

import pytest

from assay.research import graph
from assay.store.snapshot import Snapshot

pytestmark = pytest.mark.slow


def test_every_edge_passes_the_gate_and_none_is_quarantined(corpus_home):
    with Snapshot(corpus_home) as snapshot:
        assert snapshot.rows("FROM quarantine.triples") == []
        assert len(graph.neighbours(snapshot)["edges"]) > 2000


def test_a_brand_reaches_its_rivals_maker_through_their_mechanism(corpus_home):
    with Snapshot(corpus_home) as snapshot:
        around = graph.neighbours(snapshot, "Keytruda", depth=3, kinds=["company"])
        assert {"MRK", "REGN"} <= {node["ticker"] for node in around["nodes"]}
