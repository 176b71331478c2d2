"""The limits in the labels of a company's products, each beside what the rivals' labels say in the same place."""

from collections.abc import Iterator, Mapping, Sequence

from assay.evidence.sentences import Gate
from assay.model.briefs import Section
from assay.model.sentences import Sentence, Source
from assay.research.labels import read_label
from assay.research.review.limits import LIMITS, Limit, part_for, statements
from assay.research.review.rivals import Market, Rival
from assay.signals.labels.text import Label
from assay.store.snapshot import Row, Snapshot

MOST_PRODUCTS, MOST_RIVALS = 3, 2


def fine_print(
    snapshot: Snapshot, gate: Gate, companies: Mapping[str, str], reviewed: Mapping[str, str]
) -> Iterator[Section]:
    market, unlabelled = Market(snapshot), []
    for key, company in companies.items():
        products = market.products(key)
        unlabelled += [company] * (not products)
        for n, product in enumerate(products[:MOST_PRODUCTS], 1):
            left = [_name(other) for other in products[MOST_PRODUCTS:] if n == MOST_PRODUCTS]
            more = [f"Not set out: {', '.join(left)}. `assay labels compare` shows any two"] if left else []
            yield _product(snapshot, gate, company, product, market.rivals(product, products)[:MOST_RIVALS], more)
    if unlabelled:
        missing = f"No label of a product of {', '.join(unlabelled)} is held as of {snapshot.as_of}"
        notes = [f"{missing}. `assay add --drug NAME --rival NAME` fetches labels"]
        if others := sorted(name for key, name in reviewed.items() if key not in companies and market.products(key)):
            notes.append(f"Labels are held of {', '.join(others)}. `assay review COMPANY` sets out their fine print")
        yield Section(heading="Fine print", notes=tuple(notes))


def _product(
    snapshot: Snapshot, gate: Gate, company: str, product: Row, rivals: Sequence[Rival], more: Sequence[str]
) -> Section:
    versions = [product, *(rival.label for rival in rivals)]
    labels = [read_label(snapshot, version) for version in versions]
    quoted = []
    for limit in LIMITS:
        for n, (version, label) in enumerate(zip(versions, labels, strict=True)):
            if said := statements(label, limit, labels[:1] if n else labels[1:]):
                sentence = Sentence(
                    text=" ".join(f"“{' '.join(each.quote.split())}{'…' * each.is_cut}”" for each in said),
                    sources=tuple(Source(locator=each.locator, quote=each.quote) for each in said),
                    label=f"{limit.name}, {'rival ' * bool(n)}{_name(version)}",
                )
                quoted.append(sentence)
    bases = [None, *(rival.basis for rival in rivals)]
    looked = map(_looked_at, versions, labels, bases)
    alone = (
        [] if rivals else ["No rival's label is held: none on the watchlist, of its mechanism or for its indication"]
    )
    heading = f"Fine print: {_name(product)} ({company})"
    return gate.section(heading, quoted, layout="table", notes=(*looked, *alone, *more))


def _looked_at(version: Row, label: Label, basis: str | None) -> str:
    lacking = [limit for limit in LIMITS if not statements(label, limit)]
    no_section = [limit for limit in lacking if not part_for(label, limit).sections and limit.name != "REMS"]
    no_words = [limit for limit in lacking if limit not in no_section]
    account = f"Read the {_name(version)} label, v{version['version']} of {version['published_at']}"
    account += f", as a rival: {basis}" if basis else ""
    account += f". It has no section for {_listed(no_section)}" if no_section else ""
    return account + (f". No wording was matched for {_listed(no_words)}" if no_words else "")


def _listed(limits: Sequence[Limit]) -> str:
    return ", ".join(limit.name if limit.name.isupper() else limit.name.lower() for limit in limits)


def _name(label: Row) -> str:
    return str(label["brand"] or label["generic"])
