"""The graph's edges, their validation and the walks over them, on fictional rows."""

import random
from datetime import date

import pandas as pd
import pytest

from assay.model.graph import ALLOWED, KINDS, Edge, Node
from assay.model.locator import Passage
from assay.research.graph import walks
from assay.signals.graph import edges
from assay.signals.graph.nodes import Nodes
from assay.signals.graph.validation import fault, triples
from assay.signals.timelines import rows_of

JAN, MAR, MAY = (date(2025, month, 1) for month in (1, 3, 5))
ACME, DRUG = Node("company", "1", "Acme"), Node("drug", "d1", "acmemab")
RESULT = Node("evidence", "e1", "ORR")
PAGES = {locator: Passage("p1", None, "Acme develops acmemab.") for locator in ("a#p1", "b#p1")}
SOUND = Edge(ACME, "develops", DRUG, "a#p1", "develops acmemab", "verified", JAN)
LISTED = SOUND._replace(locator=None, quote=None, claim_class="background")
CITED = {"locator": "a#p1", "claim_class": "verified", "valid_from": pd.Timestamp(JAN), "valid_to": None}


def frame(columns, *rows, **shared):
    return pd.DataFrame(rows, columns=columns.split()).assign(**shared)


@pytest.fixture
def nodes():
    return Nodes(
        frame("company_key company ticker", ("1", "Acme", "ACME"), ("2", "Twin", "TWA"), ("3", "Twin", "TWB")),
        frame("alias company_key", ("name:acme", "1"), ("name:twin", "2"), ("name:twin", "3")),
        frame("name company_key", ("Acme Labs LLC", "1"), ("Acme AG", None)),
        frame("drug_key drug", ("d1", "acmemab"), ("d2", "oldplatin")),
        frame("name drug_key", ("AC-101", "d1"), ("Oldplatin", "d2"), ("Duo", "d1"), ("Duo", "d2")),
    )


def said(found):
    return sorted({(edge.subject.name, edge.predicate, edge.object.name) for edge in found})


def test_the_allowed_edges_use_every_kind_and_no_other():
    assert {kind for subject, _, object_ in ALLOWED for kind in (subject, object_)} == set(KINDS)


@pytest.mark.parametrize("edge", [SOUND, SOUND._replace(quote=None), LISTED])
def test_a_sound_edge_has_no_fault(edge):
    assert fault(edge, PAGES) is None


@pytest.mark.parametrize(
    ("change", "rule", "reason"),
    [
        ({"subject": DRUG, "object": ACME}, "invalid", "no edge `drug develops company`"),
        ({"predicate": "likes"}, "invalid", "no edge `company likes drug`"),
        ({"subject": ACME._replace(key="")}, "invalid", "its subject is empty"),
        ({"object": DRUG._replace(name=" ")}, "invalid", "its object is empty"),
        ({"subject": RESULT, "predicate": "supersedes", "object": RESULT}, "invalid", "to itself"),
        ({"locator": "a#p9"}, "unverified", "at a#p9, there is no such page"),
        ({"locator": "page nine"}, "unverified", "no such page"),
        ({"quote": "develops betamab"}, "unverified", "does not say"),
        ({"locator": None, "quote": None}, "unverified", "cites no page"),
        ({"locator": None, "claim_class": "background"}, "unverified", "cites no page"),
    ],
)
def test_a_faulty_edge_is_quarantined_and_displaces_no_sound_one(change, rule, reason):
    faulty, sound = rows_of(triples([SOUND._replace(**change), SOUND], PAGES))
    assert (faulty.rule, faulty.locator, faulty.quote) == (rule, None, None)
    assert reason in faulty.reason
    assert (sound.rule, sound.locator) == (None, "a#p1")
    assert sound.triple_id != faulty.triple_id


@pytest.mark.parametrize("seed", range(3))
def test_an_edge_has_its_best_source_on_each_day_in_any_order(seed):
    proposed = [LISTED, SOUND._replace(valid_from=MAR, valid_to=MAY), SOUND._replace(valid_from=MAR, valid_to=MAY)]
    random.Random(seed).shuffle(proposed)
    rows = rows_of(triples(proposed, PAGES))
    assert [(row.valid_from, row.valid_to, row.locator) for row in rows] == [
        (JAN, MAR, None),
        (MAR, MAY, "a#p1"),
        (MAY, None, None),
    ]
    assert len({row.triple_id for row in rows}) == 1


def test_an_edge_that_lapses_leaves_a_gap():
    rows = rows_of(triples([SOUND._replace(valid_to=MAR), SOUND._replace(locator="b#p1", valid_from=MAY)], PAGES))
    assert [(row.valid_from, row.valid_to) for row in rows] == [(JAN, MAR), (MAY, None)]


@pytest.mark.parametrize(
    ("name", "key"),
    [
        ("Acme Labs LLC", "1"),
        ("ACME, INC.", "1"),
        ("Acme Labs Corp.", "1"),
        ("Acme AG", "unresolved-acme"),
        ("Twin Inc", "unresolved-twin"),
        ("Acme University", "unresolved-acmeuniversity"),
        ("--", ""),
    ],
)
def test_an_organisation_is_its_company_only_where_that_is_sure(nodes, name, key):
    assert nodes.organisation(name).key == key


def trial_edges(nodes, arms=(), terms=()):
    return list(
        edges.of_trials(
            nodes,
            frame(
                "nct_id acronym sponsor doc_id", ("NCT1", "ONE", "Acme Labs LLC", "a"), **CITED | {"locator": "c#p1"}
            ),
            frame("sponsor locator", ("Acme Labs LLC", "a#p1"), (None, "c#p1"), nct_id="NCT1", valid_from=JAN),
            frame("kind term", *terms, doc_id="a", locator="a#p2"),
            frame("name arm_type", *arms, doc_id="a", locator="a#p3"),
        )
    )


def test_a_sponsor_is_cited_in_a_capture_that_names_it(nodes):
    assert [(edge.subject, edge.locator) for edge in trial_edges(nodes)] == [(ACME, "a#p1")]


@pytest.mark.parametrize(
    ("arms", "oldplatin"),
    [
        ([("AC-101", "EXPERIMENTAL"), ("Oldplatin", "ACTIVE_COMPARATOR")], "has_comparator"),
        ([("Duo", "EXPERIMENTAL"), ("Oldplatin", "ACTIVE_COMPARATOR")], "tests"),
        ([("AC-101", "ACTIVE_COMPARATOR"), ("Oldplatin", "ACTIVE_COMPARATOR")], "tests"),
        ([("Duo", None), ("Placebo", None)], "tests"),
    ],
)
def test_a_drug_that_only_controls_receive_is_a_comparator(nodes, arms, oldplatin):
    assert set(said(trial_edges(nodes, arms)[1:])) == {("ONE", "tests", "acmemab"), ("ONE", oldplatin, "oldplatin")}


def test_spellings_of_a_disease_meet_and_health_is_none(nodes):
    conditions = [("condition", name) for name in ("NSCLC", "Carcinoma, Non-Small-Cell Lung", "Healthy Volunteers")]
    found = trial_edges(nodes, terms=[*conditions, ("keyword", "asthma"), ("collaborator", "Far University")])
    assert said(found[1:]) == [("Far University", "collaborates_on", "ONE"), ("ONE", "studies", "NSCLC")]


def test_a_bispecific_acts_on_each_target_and_a_mechanism_needs_none(nodes):
    rows = ("d1", "m1", "BCMA x CD3 bispecific", "BCMA x CD3"), ("d2", "m2", "cytotoxic", None)
    found = said(edges.of_mechanisms(nodes, frame("drug_key mechanism_key mechanism target", *rows, **CITED)))
    assert [edge[2] for edge in found if edge[0] == "acmemab"] == ["BCMA", "CD3", "BCMA x CD3 bispecific"]
    assert [edge[2] for edge in found if edge[0] == "oldplatin"] == ["cytotoxic"]


def test_the_filings_of_one_deal_are_one_node_and_a_licence_is_another(nodes):
    stated = [
        (doc_id, term, words)
        for doc_id, structure, acquirer in [
            ("a", "tender", "Acme Inc"),
            ("b", "merger", "ACME"),
            ("c", "licence", "Acme"),
        ]
        for term, words in [("target", "Quill, Inc."), ("acquirer", acquirer), ("structure", structure)]
    ]
    terms = frame("doc_id term words", *stated, ("d", "target", "Quill, Inc."), **CITED)
    deals = sorted(deal.name for deal in {edge.object for edge in edges.of_deals(nodes, terms)})
    assert deals == ["Quill / Acme deal", "Quill / Acme licence", "Quill deal"]


def linked(*pairs):
    return walks.links((f"{one}-{other}", one, other) for one, other in pairs)


def test_a_neighbourhood_stops_at_a_hub_unless_it_starts_there():
    links = linked(("me", "drug"), ("drug", "rival"), ("me", "hub"), *(("hub", f"t{n}") for n in range(walks.HUB)))
    reached, hubs = walks.around(links, "me", 3)
    assert (set(reached), hubs) == ({"me", "drug", "rival", "hub"}, ["hub"])
    assert len(walks.around(links, "hub", 1)[0]) == walks.HUB + 2


def test_of_equal_paths_the_one_through_a_hub_is_last():
    links = linked(("a", "hub"), ("hub", "z"), ("hub", "x"), ("a", "rare"), ("z", "rare"))
    found, count = walks.shortest(links, "a", "z", 6, 5)
    assert ([path[0].node for path in found], count) == (["rare", "hub"], 2)
    assert walks.shortest(links, "a", "z", 1, 5) == ([], 0)


def test_a_billion_paths_are_counted_and_not_listed():
    links = linked(*((f"h{n + side}", f"{n}.{m}") for n in range(3) for m in range(1000) for side in (0, 1)))
    found, count = walks.shortest(links, "h0", "h3", 6, 3)
    assert (len(found), count) == (3, 10**9)
