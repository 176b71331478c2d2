"""openFDA: the current version of each drug label, and the approvals in Drugs@FDA."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

import httpx

from assay.sources.extra import Extra, phrase
from assay.sources.http import Client, Download, Reply, with_query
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
        names = f"(openfda.brand_name:{phrase(drug)} OR openfda.generic_name:{phrase(drug)})"
        return {
            record["set_id"]
            for record in self.labels(f"{names} AND openfda.is_original_packager:true")
            if any(n.startswith(("NDA", "BLA")) for n in record.get("openfda", {}).get("application_number", []))
        }


class DrugsAtFda(Extra, OpenFda):
    name = "drugsfda"
    page_size = 100

    def applications(self, names: Sequence[str]) -> Iterator[tuple[Download, list[Record]]]:
        """Each page of the applications with one of these brands or ingredients, generics' among them."""

        def read(reply: Reply) -> tuple[Download, list[Record], int]:
            body = reply.json()
            if not body["results"]:
                raise ValueError("it has no results, which openFDA says with a 404")
            return Download(reply.url, reply.body), list(body["results"]), int(body["meta"]["results"]["total"])

        fields = "products.brand_name", "products.active_ingredients.name"
        search, skip = " OR ".join(f"{field}:{phrase(name)}" for name in names for field in fields), 0
        address = f"{self.base}/drug/drugsfda.json"
        while page := self.get(
            with_query(address, search=search, limit=self.page_size, skip=skip, api_key=self.key()),
            read,
            request=f"applications of {names[0]}",
            required=skip > 0,
        ):
            file, records, total = page
            yield file, records
            if (skip := skip + len(records)) >= total:
                return


def _has_error(reply: Reply, code: str) -> bool:
    return bool(re.match(rf'\s*{{\s*"error"\s*:\s*{{\s*"code"\s*:\s*"{code}"', reply.head))
