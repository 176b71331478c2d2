"""PubMed's E-utilities: the reports of a drug's trials."""

import re
from collections.abc import Sequence
from datetime import date, timedelta
from functools import partial

from lxml import etree

from assay.sources.extra import Extra, phrase, words
from assay.sources.http import BadQuery, Download, Reply, with_query
from assay.sources.pace import Limit

# A new record has no publication type until it is indexed, so its title and its registry count too.
_OF_TRIALS = '("clinical trial"[pt] OR "clinicaltrials.gov"[si] OR trial[ti] OR phase[ti])'
_DROPPED = {
    "errorlist": ("phrasesnotfound", "fieldsnotfound"),
    "warninglist": ("quotedphrasesnotfound", "phrasesignored"),
}


class PubMed(Extra):
    name = "pubmed"
    page_size = 1000
    reachable = 9999

    def key(self) -> str | None:
        return self.services.credential("pubmed_key")

    def limits(self) -> list[Limit]:
        return [Limit(10 if self.key() else 3, 1)]

    def refuses(self, reply: Reply) -> bool:
        return bool(re.match(r'\s*{\s*"error"\s*:\s*"API rate limit exceeded', reply.head))

    def trial_reports(self, drug: str, first: date, last: date) -> list[str]:
        """The PMIDs that entered PubMed on those days."""
        query = {"term": f"{phrase(drug)}[tiab] AND {_OF_TRIALS}", "retmode": "json", "retmax": str(self.page_size)}
        query |= {"datetype": "edat", "mindate": f"{first:%Y/%m/%d}", "maxdate": f"{last:%Y/%m/%d}"}
        read = partial(_hits, drug)
        found: list[str] = []
        while page := self.get(
            self._address("esearch", **query, retstart=str(len(found))),
            read,
            request=f"papers on {drug}",
            required=bool(found),
        ):
            count, pmids = page
            if count > self.reachable and first < last:
                middle = first + (last - first) // 2
                later = self.trial_reports(drug, middle + timedelta(days=1), last)
                return later + self.trial_reports(drug, first, middle)
            found += pmids
            if len(found) >= count:
                break
        return found

    def articles(self, pmids: Sequence[str]) -> dict[str, Download]:
        """Each article as a file of its own, so that its bytes do not depend on what was fetched with it."""

        def read(reply: Reply) -> dict[str, Download]:
            root = etree.fromstring(reply.body, etree.XMLParser(resolve_entities=False, no_network=True))
            if root.tag != "PubmedArticleSet":
                raise ValueError(" ".join("".join(root.itertext()).split())[:120] or f"it is <{root.tag}>")
            files = {}
            for article in root.iterfind("PubmedArticle"):
                pmid = str(int(article.findtext("MedlineCitation/PMID", "")))
                body = b"<PubmedArticleSet>%s</PubmedArticleSet>" % etree.tostring(article, with_tail=False)
                files[pmid] = Download(f"https://pubmed.ncbi.nlm.nih.gov/{pmid}/", body)
            return files

        url = self._address("efetch", id=",".join(pmids), retmode="xml")
        return self.get(url, read, request="articles", required=True) or {}

    def _address(self, utility: str, **query: str) -> str:
        asker = {"tool": "assay", "email": self.services.pubmed_email, "api_key": self.key()}
        return with_query(f"{self.base}/entrez/eutils/{utility}.fcgi", db="pubmed", **query, **asker)


def _hits(drug: str, reply: Reply) -> tuple[int, list[str]] | None:
    """PubMed drops a term that it does not know and answers the rest, which here would be every trial of any drug."""
    result = reply.json()["esearchresult"]
    if "ERROR" in result:
        raise ValueError(result["ERROR"])
    dropped = [term for kind, names in _DROPPED.items() for n in names for term in result.get(kind, {}).get(n, [])]
    if not (count := int(result["count"])) or any(words(drug) in words(term) for term in dropped):
        return None
    if dropped:
        raise BadQuery(f"PubMed left {', '.join(dropped)} out of the search")
    if words(drug) not in words(ran := result.get("querytranslation", drug)):
        raise BadQuery(f"PubMed searched for {ran:.120} instead")
    if not (pmids := [str(int(pmid)) for pmid in result["idlist"]]):
        raise ValueError(f"it counts {count} hits, and lists none")
    return count, pmids
