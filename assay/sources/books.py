"""The FDA's two monthly files: the Orange Book of drugs, and the Purple Book of biologics."""

import io
import re
from datetime import date
from pathlib import PurePosixPath
from zipfile import ZipFile

from dateutil import parser as dates

from assay.sources.extra import Extra
from assay.sources.http import MB, Download, Reply
from assay.sources.pace import Limit

_MEMBERS = "products.txt", "patent.txt", "exclusivity.txt"
_LINK = re.compile(
    r"/drugsatfda_docs/PurpleBook/(?P<year>\d{4})/purplebook-search-(?P<month>[a-z]{3,9})-data-download\.csv", re.I
)


class _Fda(Extra):
    def limits(self) -> list[Limit]:
        """None is published, so this is only courtesy."""
        return [Limit(2, 1)]

    def refuses(self, reply: Reply) -> bool:
        """The page to which a suspected robot is sent ends in 404, like a file that is not there."""
        apologises = re.search(r"<title>[^<]{0,80}apology", reply.head, re.I)
        return bool(apologises or re.search("apology_objects|abuse-detection", reply.landed_at))


class OrangeBook(_Fda):
    name = "orange_book"

    def files(self) -> dict[str, Download]:
        """The three files of the current release, by name."""

        def read(reply: Reply) -> dict[str, Download]:
            archive = ZipFile(io.BytesIO(reply.body))
            members = {PurePosixPath(member.filename).name.lower(): member for member in archive.infolist()}
            if (size := sum(members[name].file_size for name in _MEMBERS)) > self.services.max_response_mb * MB:
                raise ValueError(f"it unpacks to {size / MB:,.0f} MB")
            return {name: Download(reply.url, archive.read(members[name])) for name in _MEMBERS}

        return self.require(f"{self.base}/media/76860/download", read)


class PurpleBook(_Fda):
    name = "purple_book"

    def denies_having(self, reply: Reply) -> bool:
        """A link can precede its file."""
        return reply.status == 404 and reply.landed_at.endswith(".csv")

    def releases(self) -> list[tuple[date, str]]:
        """The month and address of each, newest first. Only a link's path is taken, so no other host is asked."""

        def read(reply: Reply) -> list[tuple[date, str]]:
            found = {
                dates.parse(f"1 {link['month']} {link['year']}").date(): self.services.purple_book_files_url + link[0]
                for link in _LINK.finditer(reply.body.decode(errors="replace"))
            }
            if not found:
                raise ValueError("it links to no release")
            return sorted(found.items(), reverse=True)

        return self.require(f"{self.base}/downloads", read)

    def release(self, url: str, *, required: bool) -> Download | None:
        def read(reply: Reply) -> Download:
            if b"N/R/U" not in reply.body:
                raise ValueError("it has no header that starts with N/R/U")
            return Download(reply.url, reply.body)

        return self.get(url, read, request="release", required=required)
