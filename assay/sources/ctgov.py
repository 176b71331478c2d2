"""ClinicalTrials.gov, version 2: studies by lead sponsor or by intervention."""

import json
import re
from collections.abc import Sequence
from datetime import date, datetime
from typing import Any, Literal, NamedTuple

from assay.sources.extra import Extra, phrase, words
from assay.sources.http import Download, Reply, with_query
from assay.sources.pace import Limit

By = Literal["lead", "intr"]


class Study(NamedTuple):
    nct_id: str
    updated: str
    """The day on which its last update was posted."""
    sponsor: str
    interventions: list[str]
    """Their names and other names."""
    file: Download

    def gives(self, drug: str) -> bool:
        return any(words(drug) in words(name) for name in self.interventions)


class Page(NamedTuple):
    studies: list[Study]
    token: str | None
    """Of the next page."""


class ClinicalTrials(Extra):
    name = "ctgov"
    page_size = 100
    """A study with results can take a megabyte."""

    def limits(self) -> list[Limit]:
        return [Limit(1, 1)]

    def rejects(self, reply: Reply) -> bool:
        is_search = reply.landed_at.endswith("/studies")
        return is_search and reply.status == 400 and not reply.head.lstrip().startswith("<")

    def data_timestamp(self) -> datetime:
        """When the registry's data last changed, in UTC."""
        url = f"{self.base}/api/v2/version"
        return self.require(url, lambda reply: datetime.fromisoformat(reply.json()["dataTimestamp"]))

    def search(self, by: By, names: Sequence[str], since: date | None = None, token: str | None = None) -> Page:
        """One page of the studies updated since a day. It is a search of text, so verify each."""

        def read(reply: Reply) -> Page | None:
            body = reply.json()
            page = Page([self._study(study) for study in body["studies"]], body.get("nextPageToken"))
            if token and page.token == token:
                raise ValueError("it names itself as the next page")
            return page if page.studies or page.token else None

        query = {
            f"query.{by}": " OR ".join(map(phrase, names)),
            "filter.advanced": f"AREA[LastUpdatePostDate]RANGE[{since},MAX]" if since else None,
        }
        url = with_query(f"{self.base}/api/v2/studies", **query, pageSize=self.page_size, pageToken=token)
        return self.get(url, read, request=f"studies of {names[0]}") or Page([], None)

    def _study(self, study: dict[str, Any]) -> Study:
        protocol = study["protocolSection"]
        if not re.fullmatch(r"NCT\d{8}", nct_id := protocol["identificationModule"]["nctId"]):
            raise ValueError(f"{nct_id!r} is no study's number")
        lead = protocol.get("sponsorCollaboratorsModule", {}).get("leadSponsor", {})
        given = protocol.get("armsInterventionsModule", {}).get("interventions", [])
        return Study(
            nct_id,
            protocol["statusModule"]["lastUpdatePostDateStruct"]["date"],
            lead.get("name", ""),
            [name for each in given for name in (each.get("name", ""), *each.get("otherNames", []))],
            Download(f"{self.base}/api/v2/studies/{nct_id}", json.dumps(study).encode()),
        )
