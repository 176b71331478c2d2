"""The services of trials, drugs and the press, as `Loopback` serves them."""

import io
import re
import zipfile
from collections import defaultdict
from datetime import datetime, timedelta

REFUSALS = {
    "ctgov": "Too Many Requests",
    "orange_book": "<html><head><title>FDA Apology</title></head></html>",
    "purple_book": "<html><head><title>FDA Apology</title></head></html>",
    "cms": "<html><head><title>Access Denied</title></head></html>",
    "pubmed": '{"error":"API rate limit exceeded","api-key":"pubmed-secret","count":"11","limit":"10"}',
    "gdelt": "Please limit requests to one every 5 seconds or contact us for larger queries.",
}
ROUTES = []
PART_D, PART_B = "7e0b4365-fd63-4a29-8f5e-e0ac9f66a81b", "76a714ad-3a2c-43ac-b76d-9dadf8f7d890"
ORANGE_BOOK = {
    "products.txt": "Ingredient~DF;Route~Trade_Name~Applicant~Strength~Appl_Type~Appl_No~Product_No~TE_Code~"
    "Approval_Date~RLD~RS~Type~Applicant_Full_Name\n"
    "ZORVIAMAB~TABLET;ORAL~ZORVIA~ACME~5MG~N~290001~001~~Mar 5, 2019~Yes~Yes~RX~ACME THERAPEUTICS INC\n",
    "patent.txt": "Appl_Type~Appl_No~Product_No~Patent_No~Patent_Expire_Date_Text~Drug_Substance_Flag~"
    "Drug_Product_Flag~Patent_Use_Code~Delist_Flag~Submission_Date\nN~290001~001~9000001~Mar 5, 2037~Y~~~~\n",
    "exclusivity.txt": "Appl_Type~Appl_No~Product_No~Exclusivity_Code~Exclusivity_Date\nN~290001~001~NCE~Mar 5, 2024\n",
}
_ABUSE = 302, "", {"Location": "/apology_objects/abuse-detection-apology.html"}
_NOT_THERE = 404, "Not found"


def route(service, path):
    def register(method):
        ROUTES.append((service, re.compile(path), method))
        return method

    return register


def purple_book(month):
    header = "N/R/U,Applicant,BLA Number,Proprietary Name,Proper Name,License Type,Approval Date\n"
    row = ',Bolt Biologics Inc.,790001,Boltiva,boltimab,351(a),"June 28, 2018"\n'
    return f"Purple Book Monthly Historical Data Changes Report - {month},,,,,,\n{header}\n{header}{row}"


class DrugServices:
    def __init__(self):
        self.studies, self.data_timestamp = {}, "2026-01-02T09:00:05"
        self.orange_book, self.suspects_a_robot = dict(ORANGE_BOOK), False
        self.purple_books = {"2025/purplebook-search-December": purple_book("December 2025")}
        """A link whose file has not come yet has None."""
        self.applications, self.openfda_updated = [], "2026-01-02"
        self.spending, self.cms_modified = {PART_D: [], PART_B: []}, "2025-05-29"
        self.papers, self.esearch_reply = {}, None
        self.news, self.gdelt_reply = defaultdict(list), None

    def add_study(self, number, sponsor, updated, drug="Placebo", status="RECRUITING"):
        nct_id = f"NCT{number:08}"
        self.studies[nct_id] = {
            "identificationModule": {"nctId": nct_id, "briefTitle": f"A Study of {drug}"},
            "statusModule": {
                "overallStatus": status,
                "primaryCompletionDateStruct": {"date": "2031-03", "type": "ESTIMATED"},
                "lastUpdatePostDateStruct": {"date": str(updated), "type": "ACTUAL"},
            },
            "sponsorCollaboratorsModule": {"leadSponsor": {"name": sponsor, "class": "INDUSTRY"}},
            "designModule": {"studyType": "INTERVENTIONAL", "phases": ["PHASE3"]},
            "armsInterventionsModule": {"interventions": [{"type": "DRUG", "name": drug}]},
        }

    def add_application(self, number, brand, ingredient):
        product = {"product_number": "001", "brand_name": brand, "active_ingredients": [{"name": ingredient}]}
        approval = {"submission_type": "ORIG", "submission_status": "AP", "submission_status_date": "20190305"}
        self.applications.append(
            {"application_number": number, "sponsor_name": "ACME", "products": [product], "submissions": [approval]}
        )

    def add_spending(self, dataset, brand, generic, dollars, maker="Overall"):
        whose = {"Mftr_Name": maker} if dataset == PART_D else {"HCPCS_Cd": "J9999"}
        row = {"Brnd_Name": brand, "Gnrc_Name": generic, "Tot_Spndng_2022": "", "Tot_Spndng_2023": str(dollars)}
        self.spending[dataset].append(whose | row)

    def add_paper(self, pmid, title, entered):
        self.papers[str(pmid)] = title, str(entered).replace("-", "/")

    def add_news(self, name, day, articles):
        """Spread over the day."""
        self.news[name] += [
            datetime.fromisoformat(str(day)) + n * timedelta(days=1) / articles for n in range(articles)
        ]

    @route("ctgov", r"/api/v2/version")
    def _version(self, request):
        return {"apiVersion": "2.0.5", "dataTimestamp": self.data_timestamp}

    @route("ctgov", r"/api/v2/studies")
    def _studies(self, request):
        """A search of text, which here matches any part of a name."""
        query = request.query
        by_lead, token = "query.lead" in query, query.get("pageToken", "at0")
        if not token.startswith("at"):
            return 400, "Invalid pageToken"
        names = re.findall(r'"([^"]+)"', query["query.lead" if by_lead else "query.intr"].lower())
        since = re.fullmatch(r"(?:AREA\[LastUpdatePostDate\]RANGE\[(.{10}),MAX\])?", query.get("filter.advanced", ""))
        derived = {"miscInfoModule": {"versionHolder": self.data_timestamp[:10]}}
        found = [
            {"protocolSection": study, "derivedSection": derived, "hasResults": False}
            for study in self.studies.values()
            if study["statusModule"]["lastUpdatePostDateStruct"]["date"] >= (since[1] or "")
            for text in [study["sponsorCollaboratorsModule" if by_lead else "armsInterventionsModule"]]
            if any(name in str(text).lower() for name in names)
        ]
        end = (start := int(token[2:])) + min(int(query.get("pageSize", 10)), self.page_size)
        return {"studies": found[start:end]} | ({"nextPageToken": f"at{end}"} if found[end:] else {})

    @route("orange_book", r"/media/76860/download")
    def _orange_book(self, request):
        with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
            for name, text in self.orange_book.items():
                archive.writestr(name, text)
        return _ABUSE if self.suspects_a_robot else buffer.getvalue()

    @route("purple_book", r"/downloads")
    def _downloads(self, request):
        links = [f"https://files.invalid/drugsatfda_docs/PurpleBook/{at}-data-download.csv" for at in self.purple_books]
        return "<html>" + "".join(f'<a href="{link}">CSV</a>' for link in links) + "</html>"

    @route("purple_book", r"/drugsatfda_docs/PurpleBook/(.+)-data-download\.csv")
    def _purple_book(self, request, name):
        return _ABUSE if self.suspects_a_robot else self.purple_books.get(name) or _NOT_THERE

    @route("openfda", r"/drug/drugsfda\.json")
    def _applications(self, request):
        names = re.findall(r'"([^"]+)"', request.query["search"].upper())
        found = [record for record in self.applications if any(name in str(record["products"]) for name in names)]
        if not (page := found[int(request.query["skip"]) :][: min(int(request.query["limit"]), self.page_size)]):
            return 404, {"error": {"code": "NOT_FOUND", "message": "No matches found!"}}
        return {"meta": {"last_updated": self.openfda_updated, "results": {"total": len(found)}}, "results": page}

    @route("cms", r"/data\.json")
    def _cms_catalog(self, request):
        addresses = [f"{self.url}/data-api/v1/dataset/{dataset}/data-viewer" for dataset in self.spending]
        return {"dataset": [{"identifier": address, "modified": self.cms_modified} for address in addresses]}

    @route("cms", r"/data-api/v1/dataset/([\w-]+)/data")
    def _spending(self, request, dataset):
        found = [row for row in self.spending[dataset] if request.query["keyword"].lower() in str(row).lower()]
        return found[int(request.query["offset"]) :][: int(request.query["size"])]

    @route("pubmed", r"/entrez/eutils/esearch\.fcgi")
    def _esearch(self, request):
        """A phrase that no paper has is dropped, and the rest of the query answered."""
        query = request.query
        name = re.match(r'"([^"]+)"', query["term"])[1].lower()
        named = {pmid: paper for pmid, paper in self.papers.items() if name in paper[0].lower()}
        found = [
            pmid for pmid, (_, day) in (named or self.papers).items() if query["mindate"] <= day <= query["maxdate"]
        ]
        result = {"count": str(len(found)), "idlist": found[int(query["retstart"]) :][: int(query["retmax"])]}
        told = {"querytranslation": query["term"]} if named else {"errorlist": {"phrasesnotfound": [name]}}
        return self.esearch_reply or {"esearchresult": result | told}

    @route("pubmed", r"/entrez/eutils/efetch\.fcgi")
    def _efetch(self, request):
        articles = "".join(
            f"<PubmedArticle><MedlineCitation><PMID>{pmid}</PMID><Article><Journal><JournalIssue><PubDate>"
            f"<Year>{self.papers[pmid][1][:4]}</Year></PubDate></JournalIssue><Title>Fictional Medicine</Title>"
            f"</Journal><ArticleTitle>{self.papers[pmid][0]}</ArticleTitle></Article></MedlineCitation></PubmedArticle>"
            for pmid in request.query["id"].split(",")
        )
        return f'<?xml version="1.0" ?>\n<PubmedArticleSet>{articles}</PubmedArticleSet>'

    @route("gdelt", r"/api/v2/doc/doc")
    def _gdelt(self, request):
        query = request.query
        if self.gdelt_reply or len(name := query["query"].strip('"')) < 4:
            return self.gdelt_reply or "Your search contained a keyword that was too short."
        start, end = (datetime.strptime(query[f"{edge}datetime"], "%Y%m%d%H%M%S") for edge in ("start", "end"))
        if not (seen := [moment for moment in self.news[name] if start <= moment <= end]):
            return {}
        if query["mode"] == "artlist":
            articles = [
                {
                    "url": f"https://news.example/{at:%F/%H%M%S}",
                    "title": f"{name} news",
                    "seendate": f"{at:%Y%m%dT%H%M%SZ}",
                }
                for at in seen
            ]
            return {"articles": articles[: int(query["maxrecords"])]}
        days = [start + timedelta(days=number) for number in range((end - start).days + 1)]
        points = [
            {"date": f"{day:%Y%m%dT%H%M%SZ}", "value": sum(at.date() == day.date() for at in seen), "norm": 150_000}
            for day in days
        ]
        details = {"title": query["query"], "date_resolution": "day"}
        return {"query_details": details, "timeline": [{"series": "Article Count", "data": points}]}
