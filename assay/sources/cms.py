"""CMS: Medicare's yearly spending by drug, under Part D and Part B."""

from assay.sources.extra import Extra, words
from assay.sources.http import Reply, with_query
from assay.sources.pace import Limit

DATASETS = {"D": "7e0b4365-fd63-4a29-8f5e-e0ac9f66a81b", "B": "76a714ad-3a2c-43ac-b76d-9dadf8f7d890"}

Row = dict[str, str]


class Cms(Extra):
    name = "cms"
    page_size = 1000
    """Well under the cap, so that a short page is the last."""

    def limits(self) -> list[Limit]:
        """None is published, so this is only courtesy."""
        return [Limit(2, 1)]

    def releases(self) -> dict[str, str]:
        """When each Part's dataset was last modified, if the catalog says."""

        def read(reply: Reply) -> dict[str, str]:
            listed = reply.json()["dataset"]
            return {
                part: str(entry["modified"])
                for part, dataset in DATASETS.items()
                for entry in listed
                if dataset in entry.get("identifier", "") and entry.get("modified")
            }

        return self.require(f"{self.base}/data.json", read)

    def address(self, part: str, name: str, **paging: int) -> str:
        return with_query(f"{self.base}/data-api/v1/dataset/{DATASETS[part]}/data", keyword=name, **paging)

    def spending(self, part: str, name: str) -> list[Row]:
        """The rows of a brand or an ingredient. The search is loose, as brands are split by presentation."""

        def read(reply: Reply) -> list[tuple[str, Row]] | None:
            if not isinstance(page := reply.json(), list):
                raise ValueError("it is no list of rows")
            named = [(words(row["Brnd_Name"]) + words(row["Gnrc_Name"]), row) for row in page]
            if named and named[0] in rows:
                raise ValueError("it repeats an earlier page")
            return named or None

        rows: list[tuple[str, Row]] = []
        request = f"Part {part} of {name}"
        while page := self.get(self.address(part, name, size=self.page_size, offset=len(rows)), read, request=request):
            rows += page
            if len(page) < self.page_size:
                break
        return [row for names, row in rows if words(name) in names]
