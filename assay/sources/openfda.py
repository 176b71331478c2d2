"""openFDA: the current version of each drug label, as JSON."""

import re
from collections.abc import Iterator
from typing import Any

import httpx

from assay.sources.http import Client, Reply, with_query
from assay.sources.pace import DAY, Limit

Record = dict[str, Any]


class OpenFda(Client):
    name = "openfda"

    def key(self) -> str | None:
        return self.services.credential("openfda_key")

    def limits(self) -> list[Limit]:
        """240 a minute, spread evenly."""
        return [Limit(4, 1), Limit(120_000 if self.key() else 1000, DAY)]

    def refuses(self, reply: Reply) -> bool:
        return _has_error(reply, "OVER_RATE_LIMIT")

    def denies_having(self, reply: Reply) -> bool:
        return reply.status == 404 and _has_error(reply, "NOT_FOUND") and "No matches found" in reply.head

    def labels(self, search: str, page_size: int = 100) -> Iterator[Record]:
        """Write `search` with spaces, which are sent as the `+` of openFDA's examples."""

        def read(reply: Reply) -> tuple[list[Record], str | None]:
            # `skip` ends at 25,000, and the link does not. Only its cursor is taken, so the key goes to no other host.
            link = httpx.Response(200, headers={"Link": reply.headers.get("Link", "")}).links.get("next")
            return list(reply.json()["results"]), httpx.URL(link["url"]).params["search_after"] if link else None

        query = {"search": search, "sort": "effective_time:desc", "limit": str(page_size), "api_key": self.key()}
        after = None
        while page := self.get(with_query(f"{self.base}/drug/label.json", **query, search_after=after), read):
            records, after = page
            yield from records
            if not after:
                return

    def holders_set_ids(self, drug: str) -> set[str]:
        """The labels of that brand or generic name which an original packager sells under an NDA or a BLA."""
        phrase = re.sub(r"[^\w-]+", " ", drug).strip()
        names = f'(openfda.brand_name:"{phrase}" OR openfda.generic_name:"{phrase}")'
        return {
            record["set_id"]
            for record in self.labels(f"{names} AND openfda.is_original_packager:true")
            if any(n.startswith(("NDA", "BLA")) for n in record.get("openfda", {}).get("application_number", []))
        }


def _has_error(reply: Reply, code: str) -> bool:
    return bool(re.match(rf'\s*{{\s*"error"\s*:\s*{{\s*"code"\s*:\s*"{code}"', reply.head))
