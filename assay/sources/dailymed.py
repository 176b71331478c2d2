"""DailyMed: drug labels by name, and every version of each."""

import io
import re
from collections.abc import Callable, Iterator
from datetime import date
from itertools import count
from typing import Any, NamedTuple, TypeVar
from zipfile import ZipFile

from dateutil import parser as dates
from lxml import etree

from assay.sources.http import MB, Client, Download, Reply, with_query
from assay.sources.pace import Limit

T = TypeVar("T")

_PAGE_SIZE = 100


class Listing(NamedTuple):
    """A label's current version, as a search gives it."""

    set_id: str
    version: int
    published: date
    title: str
    """Such as `LIPITOR (ATORVASTATIN CALCIUM) TABLET, FILM COATED [PARKE-DAVIS DIV OF PFIZER INC]`."""

    @property
    def product(self) -> str:
        return re.split(r"[(\[]", self.title)[0].strip()

    @property
    def ingredients(self) -> str:
        return "".join(re.findall(r"^[^(\[]*\(([^)]*)", self.title))


class Label(NamedTuple):
    version: int
    root: etree._Element
    file: Download

    @property
    def applications(self) -> list[str]:
        """Such as `NDA020702`."""
        return [approval.get("extension", "") for approval in self.root.iterfind(".//{*}approval/{*}id")]


class DailyMed(Client):
    name = "dailymed"

    def limits(self) -> list[Limit]:
        """None is published, so this is only courtesy."""
        return [Limit(5, 1)]

    def search(self, **filters: str) -> Iterator[Listing]:
        """By `drug_name`, `setid`, `application_number` or `labeler`. Pages are fetched as they are needed."""

        def read(data: Any) -> list[Listing]:
            return [Listing(row["setid"], *_version(row), row["title"]) for row in data]

        return self._pages("spls.json", read, filters)

    def history(self, set_id: str) -> dict[int, date]:
        """The publication date of each version. DailyMed leaves some out."""
        return dict(self._pages(f"spls/{set_id}/history.json", lambda data: [*map(_version, data["history"])], {}))

    def current(self, set_id: str) -> Label:
        """This address ignores any version that it is asked for."""
        url = f"{self.base}/dailymed/services/v2/spls/{set_id}.xml"
        return self.require(url, lambda reply: _label(Download(reply.url, reply.body), set_id))

    def version(self, set_id: str, version: int) -> Label:
        """Any version, from the zip that holds it with its images."""

        def read(reply: Reply) -> Label:
            archive = ZipFile(io.BytesIO(reply.body))
            [member] = [member for member in archive.infolist() if member.filename.lower().endswith(".xml")]
            if member.file_size > self.services.max_response_mb * MB:
                raise ValueError(f"its XML unpacks to {member.file_size / MB:,.0f} MB")
            if (label := _label(Download(reply.url, archive.read(member)), set_id)).version != version:
                raise ValueError(f"it holds version {label.version}")
            return label

        url = with_query(f"{self.base}/dailymed/getFile.cfm", type="zip", setid=set_id, version=version)
        return self.require(url, read)

    def _pages(self, path: str, rows: Callable[[Any], list[T]], filters: dict[str, str]) -> Iterator[T]:
        def read(reply: Reply) -> tuple[list[T], int] | None:
            body = reply.json()
            if not (found := rows(body["data"]) if body["data"] else []):
                return None
            # A number may come as a string, and a missing one as "null".
            pages = body["metadata"]["total_pages"]
            return found, 1 if pages == "null" else int(pages)

        for page in count(1):
            url = with_query(f"{self.base}/dailymed/services/v2/{path}", **filters, pagesize=_PAGE_SIZE, page=page)
            found, pages = self.get(url, read, required=page > 1) or ([], 0)
            yield from found
            if page >= pages:
                return


def _version(row: dict[str, Any]) -> tuple[int, date]:
    return int(row["spl_version"]), dates.parse(row["published_date"]).date()


def _label(file: Download, set_id: str) -> Label:
    root = etree.fromstring(file.body, etree.XMLParser(resolve_entities=False, no_network=True))
    if (found := root.find("{*}setId").get("root")).lower() != set_id.lower():
        raise ValueError(f"it is the label {found}")
    return Label(int(root.find("{*}versionNumber").get("value")), root, file)
