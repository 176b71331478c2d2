"""What may be said of a drug in promotion: its label's own words, and a head-to-head trial's own results."""

import re
from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import Literal, NamedTuple

from assay.model.briefs import Section
from assay.model.sentences import Sentence, Source
from assay.research.decide.moves import MOST_MOVES, Claim, Move, own_words
from assay.research.dossier import Dossier
from assay.research.head_to_head import head_to_head
from assay.signals.redline import sentences
from assay.store.snapshot import Row

Standing = Literal["allowed", "limited", "unknown", "barred"]

_INDICATIONS, _STUDIES, _BOXED = "34067-9", "34092-7", "34066-1"
_SHOWN, _RIVALS = 8, 3
_COMPARES = re.compile(
    r"(?i)\b(?:(?<!older )(?<!younger )than(?! [\d$]| placebo)|(?:versus|vs\.?|compared (?:to|with))(?! placebo)"
    r"|superior(?! to placebo)\w*|non-?inferior\w*|outperform\w*|beats?|better|best|safer|safest|faster|fastest"
    r"|(?:more|most|as) (?:effective|potent|convenient|tolerable|safe)|stronger|unlike|unmatched|unsurpassed)\b"
)
_LIMITS = re.compile(r"(?i)\b(?:not|no|never|nor|without|except|limitations? of use|contraindicated)\b")
_DENIES = re.compile(r"(?i)\bnot (?:\w+ ){0,2}(?:indicated|recommended|established|studied|approved|for|used?)\b")
_FILLER = re.compile(r"an?|the|of|for|in|to|and|or|with|is|are|its?|treat(?:s|ment)?|indicated|approved")
_INTERVAL = re.compile(r"(?i)(?:confidence interval|CI)\W{0,3}(\d*\.?\d+) ?(?:to|[-–,]) ?(\d*\.?\d+)")
# The comparison has each arm's rate or median, and gives up the hazard ratio between them for that.
_RESULTS = """
    WITH arms AS (FROM gold.comparison WHERE nct_id IN $1 AND drug_key IN $2 AND is_primary AND estimate NOT NULL)
    SELECT nct_id, endpoint, statistic, locator, quote FROM arms
    UNION SELECT nct_id, endpoint, statistic, locator, quote FROM gold.evidence SEMI JOIN arms USING (nct_id, endpoint)
    WHERE statistic = 'hazard ratio' AND status = 'standing' ORDER BY ALL
"""


class Verdict(NamedTuple):
    standing: Standing
    reason: str
    """Code's own words."""


class Contrast(NamedTuple):
    """What the store's trials say of the drug against one rival."""

    answer: Row
    results: list[Row]
    """On primary endpoints, for the two arms."""


class Product:
    @staticmethod
    @lru_cache(maxsize=MOST_MOVES)
    def of(dossier: Dossier, name: str) -> "Product":
        """A label takes a while to read, and several moves may be about one drug."""
        return Product(dossier, name)

    def __init__(self, dossier: Dossier, name: str) -> None:
        self.dossier, self.snapshot, self.name = dossier, dossier.snapshot, name
        self.drug = dossier.drug(name)
        self.brands = dossier.about(dossier.brands, name)
        self._contrasts: dict[str, Contrast] = {}

    @cached_property
    def label(self) -> list[Row]:
        """The sections of the company's own label. A repackager's copy or a generic's is not its to promote."""
        names = [name.lower() for name in (self.name, *(row["brand"] for row in self.brands[:1]))]
        held = self.snapshot.rows(
            """SELECT doc_id FROM gold.labels
               WHERE current AND company_key = $1 AND (lower(brand) IN $2 OR lower(generic) IN $2)
               ORDER BY list_position($2, lower(brand)), effective_on DESC, set_id LIMIT 1""",
            [self.dossier.company["company_key"], names],
        )
        sections = "FROM gold.label_sections WHERE doc_id = ? AND top_loinc IN ? ORDER BY page_no, position"
        return held and self.snapshot.rows(sections, [held[0]["doc_id"], [_INDICATIONS, _STUDIES, _BOXED]])

    @property
    def is_approved(self) -> bool:
        marketed = "FROM gold.dim_program WHERE drug_key IN ? AND phase IN ('PHASE4', 'APPROVED')"
        keys = list(self.drug.keys)
        return bool(self.brands or self.label or (keys and self.snapshot.rows(marketed, [keys])))

    def _passages(self, loinc: str) -> Iterator[tuple[Source, bool]]:
        """Each sentence, or list with its lead, and whether it limits the drug's use."""
        for section in (row for row in self.label if row["top_loinc"] == loinc):
            body = section["text"].partition("[Highlights]")[0].removeprefix(section["heading"] or "")
            is_limit = bool(_LIMITS.search(section["heading"] or ""))
            for paragraph in re.split(r"(?<=\.)\s*\n", body.strip()):
                is_limit |= bool(re.match(r"(?i)\W*(?:important )?limitations? of use", paragraph))
                pieces = [paragraph] if "\n" in paragraph else [paragraph[span] for span in sentences(paragraph)]
                for piece in filter(str.strip, pieces):
                    source = Source(locator=section["locator"], quote=" ".join(piece.split()))
                    yield source, is_limit or bool(_DENIES.search(piece))

    def _terms(self, text: str) -> set[str]:
        """Without the drug's own names."""
        return _terms(text) - _terms(
            " ".join([self.name, *(row["brand"] or "" for row in (*self.brands, *self.label))])
        )

    def support(self, words: str, *loincs: str) -> Source | None:
        """The passage that has all of these words. Code cannot judge a paraphrase, and so allows none."""
        wanted = self._terms(words)
        for loinc in loincs or (_INDICATIONS,):
            for source, is_limit in self._passages(loinc):
                quote = source.quote or ""
                # In the studies, a sentence with a "not" in it may say the claim's opposite.
                is_denied = is_limit or (loinc == _STUDIES and _LIMITS.search(quote) and not _LIMITS.search(words))
                if wanted and wanted <= self._terms(quote) and not is_denied:
                    return source
        return None

    def contrast(self, rival: str) -> Contrast:
        if rival not in self._contrasts:
            answer = head_to_head(self.snapshot, self.drug, self.dossier.drug(rival))
            trials = [trial["nct_id"] for trial in answer["trials"]]
            results = trials and self.snapshot.rows(_RESULTS, [trials, [*self.drug.keys, *self._keys(rival)]])
            self._contrasts[rival] = Contrast(answer, results)
        return self._contrasts[rival]

    def _keys(self, name: str) -> frozenset[str]:
        return self.dossier.drug(name).keys

    def rivals_in(self, claim: Claim) -> list[str]:
        """A claim that names another drug compares, whatever its grammar."""
        named = self.snapshot.rows(
            """SELECT min(name) AS name FROM gold.drug_names WHERE kind <> 'other' AND spelling IN $1
               AND drug_key NOT IN $2 AND lower(drug) <> 'placebo' GROUP BY drug_key ORDER BY 1""",
            [
                [word.replace("-", "") for word in re.findall(r"[\w-]{4,}", claim.text.lower())] + [""],
                [*self.drug.keys, ""],
            ],
        )
        return [claim.versus] if claim.versus else [row["name"] for row in named]

    def compares(self, claim: Claim) -> bool:
        if claim.versus or _COMPARES.search(claim.text):
            return True
        # A label may name the drugs that its own is given with.
        return bool(self.rivals_in(claim)) and not self.support(claim.text)

    def verdict(self, claim: Claim) -> Verdict:
        if not self.is_approved:
            return Verdict("barred", "the store shows no approval of the drug")
        if self.compares(claim):
            verdicts = [self._against(rival) for rival in self.rivals_in(claim)]
            barred = Verdict("barred", "it compares, and names no rival that a trial could be found for")
            return min(verdicts, key=lambda verdict: verdict.standing != "barred", default=barred)
        if not self.label:
            return Verdict("unknown", "the store has no label to hold it to")
        if source := self.support(claim.text, _INDICATIONS, _STUDIES):
            # To leave a word out, such as "advanced", may widen the use.
            if self._terms(claim.text) == self._terms(source.quote or ""):
                return Verdict("allowed", "it has the words of the label")
            return Verdict("limited", "it shortens the label, whose whole sentence must be used")
        return Verdict("barred", "no sentence of the label's indications or studies has its words")

    def _against(self, rival: str) -> Verdict:
        if self.drug.keys and self._keys(rival) == self.drug.keys:
            return Verdict("barred", "its rival is the drug itself")
        answer, results = self.contrast(rival)
        if not answer["trials"]:
            return Verdict("barred", "no head-to-head trial was found")
        if not results:
            return Verdict("barred", "the store has no primary result of the head-to-head trial")
        ratios = [_INTERVAL.search(row["quote"]) for row in results if row["statistic"] == "hazard ratio"]
        if any(float(interval[1]) <= 1 <= float(interval[2]) for interval in ratios if interval):
            return Verdict("barred", "the head-to-head trial's hazard ratio shows no difference")
        return Verdict(
            "limited", "only the head-to-head trial's results may be stated, and this wording is not cleared"
        )

    def known_rivals(self) -> list[str]:
        """Its comparators in trials, and then others' marketed drugs of its mechanism."""
        rows = self.snapshot.rows(
            """SELECT drug, 1 AS rank FROM gold.trial_arms JOIN gold.drug_names USING (drug_key)
               WHERE arm_type = 'ACTIVE_COMPARATOR' AND drug_key NOT IN $1 AND nct_id IN (
                   SELECT nct_id FROM gold.trial_arms WHERE drug_key IN $1 AND arm_type = 'EXPERIMENTAL')
               UNION SELECT drug, 2 FROM gold.dim_program
               WHERE phase IN ('PHASE4', 'APPROVED') AND drug_key NOT IN $1 AND company_key <> $2
                   AND mechanism_key IN (SELECT mechanism_key FROM gold.dim_program WHERE drug_key IN $1)
               ORDER BY rank, drug""",
            [[*self.drug.keys, ""], self.dossier.company["company_key"]],
        )
        return list(dict.fromkeys(row["drug"] for row in rows))[:_RIVALS]

    def map(self, moves: list[Move]) -> Section:
        heading, gate = f"Promotional claims map: {self.name}", self.dossier.gate
        claims = list(dict.fromkeys(claim for move in moves for claim in claims_of(move)))
        said = [*self._label_words(), *(sentence for claim in claims for sentence in self._ruled(claim))]
        if not self.is_approved:
            note = "barred: every claim of safety or efficacy, and every comparison. The store shows no approval"
            return gate.section(heading, said, layout="table", notes=(note,))
        notes = (
            [] if self.label else [f"no claim is cleared: the store has no label of it. `assay add --drug {self.name}`"]
        )
        named = [*(rival for move in moves for rival in move.rivals), *(r for c in claims for r in self.rivals_in(c))]
        rivals = {self._keys(name) or name.lower(): name for name in (*self.known_rivals(), *named)}
        rivals.pop(self.drug.keys, None)
        for rival in rivals.values():
            answer, results = self.contrast(rival)
            said += [_trial(trial, rival) for trial in answer["trials"]]
            said += [Sentence.quoting(row["locator"], row["quote"], label="Its result") for row in results[:_SHOWN]]
            standing, reason = self._against(rival)
            queries = "; ".join(f"{query['query']}: {query['trials']}" for query in answer["queries"])
            reason = answer["reason"] or reason.partition(", and")[0]
            notes.append(
                f"against {rival}, {standing}: {reason}. Queries over {answer['trials_searched']:,} trials: {queries}"
            )
        notes.append(
            f"barred: {'any other' if rivals else 'every'} comparison. `rivals` in the moves file looks for a trial"
        )
        return gate.section(heading, said, layout="table", notes=tuple(notes))

    def _label_words(self) -> Iterator[Sentence]:
        passages = list(self._passages(_INDICATIONS))
        uses = [source for source, is_limit in passages if not is_limit and "indicated" in (source.quote or "")]
        for label, sources in {
            "The label supports": uses or [source for source, is_limit in passages if not is_limit][:_SHOWN],
            "The label limits": [source for source, is_limit in passages if is_limit],
            "Boxed warning, owed with any claim": [source for source, _ in self._passages(_BOXED)][:1],
        }.items():
            yield from (Sentence.quoting(source.locator, source.quote or "", label=label) for source in sources)

    def _ruled(self, claim: Claim) -> Iterator[Sentence]:
        standing, reason = self.verdict(claim)
        yield own_words(claim.text, f"Your claim, {standing} ({reason})")
        if (
            standing != "barred"
            and not self.compares(claim)
            and (source := self.support(claim.text, _INDICATIONS, _STUDIES))
        ):
            yield Sentence.quoting(source.locator, source.quote or "", label="Its support")


def claims_of(move: Move) -> tuple[Claim, ...]:
    """A comparison in a campaign's title is a claim too."""
    in_title = move.is_commercial and not move.proposed_by and title_compares(move)
    return (*move.claims, *[Claim(text=move.title)] * in_title)


def title_compares(move: Move) -> bool:
    return bool(_COMPARES.search(move.title))


def _terms(text: str) -> set[str]:
    return {
        word.removesuffix("s") for word in re.findall(r"\d+\.\d+|[^\W_]+", text.lower()) if not _FILLER.fullmatch(word)
    } - {""}


def _trial(trial: Row, rival: str) -> Sentence:
    text = f"{trial['nct_id']} sets it against {rival} ({trial['reason']})."
    return Sentence(text=text, sources=(Source(locator=trial["locator"]),), label="Head-to-head trial")
