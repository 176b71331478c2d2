"""From what a person types to a node."""

import re
from collections.abc import Iterator
from contextlib import suppress

from assay.evidence.drugs import spelling
from assay.evidence.indications import named, plain, split
from assay.evidence.lookup import find_company
from assay.model.errors import AssayError
from assay.model.graph import KINDS
from assay.model.identifiers import as_cik, as_ticker, name_alias
from assay.store.snapshot import Row, Snapshot

# Of a node's spellings the commonest is shown, and a trial's acronym rather than its number.
NODES = """(
    SELECT id, kind, first(name ORDER BY id = kind || ':' || name, name NOT SIMILAR TO '.*(superseded|retracted)',
                           uses DESC, name) AS name, ticker, sum(uses)::INT AS degree
    FROM (
        SELECT id, kind, name, count(*) AS uses FROM (
            SELECT subject_id AS id, subject_kind AS kind, subject_name AS name FROM gold.triples
            UNION ALL SELECT object_id, object_kind, object_name FROM gold.triples
        ) GROUP BY ALL
    ) LEFT JOIN (SELECT 'company:' || company_key AS id, ticker FROM gold.companies) USING (id)
    GROUP BY id, kind, ticker
)"""
_SPELLED = r"regexp_replace(lower(name), '[^\pL\pN]', '', 'g')"
_CHOICES = 8


class Unclear(AssayError):
    """A name is that of no node, or of several."""

    def __init__(self, text: str, problem: str, lead: str, choices: list[Row]) -> None:
        super().__init__(f"{problem}. {lead}{_listed(choices)}")
        self.text, self.problem, self.choices = text, problem, choices[:_CHOICES]


def find_node(snapshot: Snapshot, text: str) -> str:
    """The id of the one node of that name. `target:PD-1` asks for one kind, and an id stands for itself."""
    prefix, _, rest = text.partition(":")
    kind = prefix.strip().lower()
    if kind in KINDS and snapshot.rows("SELECT 1 FROM gold.triples WHERE ? IN (subject_id, object_id) LIMIT 1", [text]):
        return text
    kinds, name = ([kind], rest.strip()) if kind in KINDS else (list(KINDS), text.strip())
    found: list[Row] = []
    for ids in _candidates(snapshot, name):
        if found := snapshot.rows(f"FROM {NODES} WHERE kind IN ? AND id IN ? ORDER BY degree DESC, id", [kinds, ids]):
            break
    if len(found) == 1:
        return str(found[0]["id"])
    if found:
        raise Unclear(text, f"{text!r} could be any of these", "Give its id:", found)
    similar = snapshot.rows(
        f"""FROM {NODES} WHERE kind IN $1 AND kind <> 'evidence' AND length($2) > 2
            AND (contains({_SPELLED}, $2) OR jaro_winkler_similarity({_SPELLED}, $2) > 0.9) ORDER BY degree DESC, id""",
        [kinds, spelling(name)],
    )
    hint = "Did you mean:" if similar else "Import its trials, products or deals"
    raise Unclear(text, f"the graph has no edge of {text!r} as of {snapshot.as_of}", hint, similar)


def label(node: Row) -> str:
    """A name, with the ticker or NCT number by which it is also known."""
    also = node["ticker"] or (node["kind"] == "trial" and node["id"].partition(":")[2])
    return f"{node['name']} ({also})" if also and also != node["name"] else str(node["name"])


def _candidates(snapshot: Snapshot, name: str) -> Iterator[list[str]]:
    """The ids that a name could have, the surest first."""
    yield _exact(snapshot, name)
    # The registry often gives a trial's name only in its title.
    if len(words := re.findall(r"[^\W\d_]+|\d+", name)) > 1 and words[-1].isdigit():
        titled = "SELECT 'trial:' || nct_id AS id FROM gold.dim_trial WHERE regexp_matches(title, ?, 'i')"
        yield [row["id"] for row in snapshot.rows(titled, [rf"\b{'[- ]?'.join(words)}\b"])]
    if not split(name)[1].strip() or "," in name:
        yield list(map(_indication, named(name)))
    with suppress(AssayError):
        yield [f"company:{find_company(snapshot, name)['company_key']}"]


def _exact(snapshot: Snapshot, name: str) -> list[str]:
    aliases = [name_alias(name)]
    for kind, spell in (("ticker", as_ticker), ("cik", as_cik)):
        with suppress(ValueError):
            aliases.append(f"{kind}:{spell(name)}")
    found = snapshot.rows(
        f"""SELECT 'company:' || company_key AS id FROM gold.aliases WHERE alias IN $1
            UNION SELECT 'drug:' || drug_key FROM gold.drug_names WHERE spelling = $2
            UNION SELECT 'company:' || company_key FROM gold.organisations WHERE {_SPELLED} = $2
            UNION SELECT id FROM {NODES} WHERE {_SPELLED} = $2""",
        [aliases, spelling(name)],
    )
    keyed = [f"{kind}:{name}" for kind in KINDS]
    keyed += [f"trial:{spelling(name).upper()}", _indication(name)]
    return [*(row["id"] for row in found if row["id"]), *keyed, aliases[0].replace("name:", "company:unresolved-")]


def _indication(name: str) -> str:
    return f"indication:{plain(name).replace(' ', '-')}"


def _listed(nodes: list[Row]) -> str:
    more = f"\n  and {len(nodes) - _CHOICES:,} more" if nodes[_CHOICES:] else ""
    return "".join(f"\n  {node['id']}  {label(node)}" for node in nodes[:_CHOICES]) + more
