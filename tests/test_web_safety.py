"""What stands before every page and the API, tried on routes of its own."""

import errno
import shutil
from typing import Annotated

import duckdb
import pytest
from fastapi import Form, Request
from starlette.testclient import TestClient

from assay.model.errors import AssayError, Outdated, Unverified
from assay.store.home import Home, replacing
from assay.web.access import Access
from assay.web.app import application
from assay.web.safety import MOST_BYTES
from assay.web.snapshots import Snapshots
from assay.web.templating import TEMPLATES

HERE = "http://127.0.0.1"
OWN = {"Origin": HERE}
TOKEN = "a-token-for-these-tests"
both = pytest.mark.parametrize("root", ["", "/api"], ids=["page", "api"])


@pytest.fixture
def client(tmp_path):
    def make(access=None, failure=None):
        app = application(Home(tmp_path), access=access)

        def read():
            if failure:
                raise failure
            return "read"

        def write(note: Annotated[str, Form()] = ""):
            return len(note)

        async def upload(request: Request):
            return len(await request.body())

        for each in (app, next(route.app for route in app.routes if getattr(route, "path", "") == "/api")):
            each.get("/try")(read), each.post("/try")(write), each.put("/try")(upload)
        return TestClient(app, base_url=HERE, follow_redirects=False, raise_server_exceptions=False)

    return make


def said(response, root):
    assert response.headers["x-content-type-options"] == "nosniff"
    return response.json()["detail"] if root else response.text


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "::1"])
def test_the_loopback_needs_no_token(host):
    assert Access.of(host).token is None


@pytest.mark.parametrize(("host", "names"), [("0.0.0.0", []), ("::", []), ("", []), ("127.0.0.1", ["assay.example"])])
def test_any_other_address_or_name_gets_a_new_token(host, names):
    first, second = Access.of(host, names), Access.of(host, names)
    assert (len(first.token), first.token == second.token, first.token in repr(first)) == (32, False, False)


@pytest.mark.parametrize(("names", "token"), [([], "short"), (["https://assay.example/"], None), (["*"], None)])
def test_a_weak_token_or_a_bad_name_is_refused(names, token):
    with pytest.raises(AssayError):
        Access.of("127.0.0.1", names, token)


@both
def test_only_its_own_names_are_answered(client, root):
    def statuses(access, *hosts):
        asker, bearer = client(access), {"Authorization": f"Bearer {TOKEN}"}
        return {asker.get(f"{root}/try", headers=bearer | {"Host": host}).status_code for host in hosts}

    strangers = ["other.example", "127.0.0.1.other.example", "other.example@127.0.0.1", "127.0.0.1/x", "[", ""]
    assert statuses(None, "127.0.0.1:8000", "LOCALHOST", "[::1]:80") == {200}
    assert statuses(None, *strangers, "192.0.2.1") == {400}
    shared = Access.of("127.0.0.1", ["Assay.example"], TOKEN)
    assert statuses(shared, "assay.example:443", "192.0.2.1:8000") == {200}
    assert statuses(shared, *strangers) == {400}


@both
def test_a_proxy_is_refused_without_a_token(client, root):
    assert "ASSAY_TOKEN" in said(client().get(f"{root}/try", headers={"X-Forwarded-For": "192.0.2.1"}), root)


@both
def test_a_write_must_come_from_the_same_origin(client, root):
    post = client().post
    assert post(f"{root}/try", headers=OWN).status_code == 200
    for origin in ("http://other.example", "null", f"{HERE}:3000", f"{HERE}.other.example", ""):
        refused = post(f"{root}/try", headers={"Origin": origin})
        assert (refused.status_code, "did not come from" in said(refused, root)) == (403, True)
    assert post(f"{root}/try").status_code == (200 if root else 403)


def test_another_site_may_link_to_a_page_but_not_load_it(client):
    get, elsewhere = client().get, {"Sec-Fetch-Site": "cross-site"}
    statuses = [get("/try", headers=elsewhere | {"Sec-Fetch-Dest": to}).status_code for to in ("document", "image")]
    assert statuses == [200, 403]


@both
def test_the_token_is_a_bearer_header_and_never_a_parameter(client, root):
    get = client(Access(TOKEN)).get
    assert get(f"{root}/try", headers={"Authorization": f"bearer {TOKEN}"}).json() == "read"
    for wrong in (b"", b"Bearer", b"Bearer \xe9", f"Bearer {TOKEN}x".encode(), f"Basic {TOKEN}".encode()):
        refused = get(f"{root}/try?token={TOKEN}", headers={b"Authorization": wrong})
        assert (refused.status_code, TOKEN in said(refused, root)) == (401, False)


def test_a_browser_signs_in_once_and_goes_on_to_its_page(client):
    browser = client(Access(TOKEN))
    assert 'value="/try?as_of=2026-01-05"' in browser.get("/try?as_of=2026-01-05").text
    assert browser.get("/static/assay.css").status_code == 200
    assert browser.get("/static/%2e%2e/app.py").status_code == 404
    wrong = browser.post("/sign-in", data={"token": "é", "then": '"><b>'}, headers=OWN)
    assert (wrong.status_code, '"><b>' in wrong.text, len(browser.cookies)) == (401, False, 0)

    right = browser.post("/sign-in", data={"token": TOKEN, "then": "/try?as_of=2026-01-05"}, headers=OWN)
    cookie = right.headers["set-cookie"]
    assert right.headers["location"] == "/try?as_of=2026-01-05"
    assert [part in cookie for part in ("HttpOnly", "SameSite=lax", "Secure", TOKEN)] == [True, True, False, False]
    assert [browser.get(path).json() for path in ("/try", "/api/try")] == ["read", "read"]
    assert client(Access(TOKEN + "2")).get("/try", headers={"Cookie": cookie}).status_code == 401


@pytest.mark.parametrize("then", ["//other.example", "https://other.example", "/\\other.example", "/\t/other.example"])
def test_signing_in_never_leads_to_another_site(client, then):
    over_tls = {"Origin": "https://127.0.0.1"}
    signed = client(Access(TOKEN)).post("/sign-in", data={"token": TOKEN, "then": then}, headers=over_tls)
    location = signed.headers["location"]
    assert (location[0], location[1] in "/\\\t", "Secure" in signed.headers["set-cookie"]) == ("/", False, True)


@both
def test_a_large_request_is_refused_whether_or_not_it_states_its_length(client, root):
    put = client().put
    assert put(f"{root}/try", content=b"x" * MOST_BYTES, headers=OWN).json() == MOST_BYTES
    for content in (b"x" * (MOST_BYTES + 1), iter([b"x" * MOST_BYTES, b"x"])):
        refused = put(f"{root}/try", content=content, headers=OWN)
        assert (refused.status_code, "at most" in said(refused, root)) == (413, True)


@both
@pytest.mark.parametrize(
    ("failure", "status", "words"),
    [
        (AssayError("no company <b>"), 404, "o company"),
        (Unverified("not on its page"), 409, "on its page"),
        (Outdated("run a refresh"), 503, "a refresh"),
        (OSError(errno.ENOSPC, "No space left on device"), 503, "disk is full"),
        (duckdb.IOException("cannot read"), 503, "annot read"),
        (KeyError("a private detail"), 500, "a fault in Assay"),
    ],
)
def test_a_failure_has_a_fitting_status_and_says_why(client, root, failure, status, words):
    failed = client(failure=failure).get(f"{root}/try")
    assert (failed.status_code, words in said(failed, root), "private detail" in failed.text) == (status, True, False)
    assert "script-src 'self';" in failed.headers["content-security-policy"]
    assert root or "<b>" not in failed.text


@both
def test_an_empty_store_says_what_to_do_and_a_damaged_one_what_is_wrong(client, root, tmp_path):
    empty = client().get(path := "/api/v1/screen" if root else "/catalysts")
    assert (empty.status_code, "assay import" in said(empty, root), list(tmp_path.iterdir())) == (503, True, [])
    with replacing(Home(tmp_path).snapshot) as file:
        file.write_bytes(b"not a database" * 1000)
    damaged = client().get(path)
    assert (damaged.status_code, "warehouse.duckdb" in said(damaged, root)) == (503, True)


def test_static_files_are_compressed_and_kept(client):
    get = client().get
    styles, plotly = get("/static/assay.css"), get("/static/plotly.js")
    assert [each.headers["content-encoding"] for each in (styles, plotly)] == ["gzip", "gzip"]
    assert get("/static/assay.css", headers={"If-None-Match": styles.headers["etag"]}).status_code == 304
    assert "max-age" in plotly.headers["cache-control"]


def test_a_snapshot_is_lent_again_until_it_fails_or_another_is_published(demo_home, tmp_path):
    def publish():
        with replacing(Home(tmp_path).snapshot) as file:
            shutil.copy(demo_home.snapshot, file)

    def lent():
        with snapshots.open() as snapshot:
            return snapshot

    snapshots, _ = Snapshots(Home(tmp_path)), publish()
    first = lent()
    with snapshots.open() as held:
        publish()
        second = lent()
        assert (held is first, second is first, held.rows("SELECT 1 AS n")) == (True, False, [{"n": 1}])
    with pytest.raises(duckdb.Error), snapshots.open() as held:
        held.rows("SELECT error('broken')")
    assert (held is second, lent() is second) == (True, False)


@pytest.mark.slow
def test_chromium_signs_in_and_plotly_draws_under_the_policy(browser, served, tmp_path):
    chart = """{% import "ui.html" as ui %}{{ ui.chart({"data": [{"y": [1, 3, 2], "mode": "markers"}]}, "") }}
               {{ ui.charting() }}<script>document.title = "inline"</script>"""
    page, complaints = browser.new_page(), []
    page.on("console", lambda message: complaints.append(message.text))
    page.on("pageerror", lambda error: complaints.append(str(error)))
    address = served(Home(tmp_path), access=Access(TOKEN))
    page.goto(f"{address}/?as_of=2026-01-05")
    page.get_by_label("Token").fill(TOKEN)
    page.keyboard.press("Enter")
    page.get_by_label("Token").wait_for(state="detached")
    page.wait_for_url(f"{address}/?as_of=2026-01-05")
    assert page.evaluate("document.cookie") == ""

    # The workbench's own headers, on a page with a chart and an inline script.
    alive, body = page.request.get(f"{address}/alive"), TEMPLATES.from_string(chart).render()
    policy = {"content-security-policy": alive.headers["content-security-policy"]}
    assert alive.status == 200
    page.route("**/chart", lambda route: route.fulfill(headers=policy, content_type="text/html", body=body))
    page.goto(f"{address}/chart")
    page.locator(".point").nth(2).wait_for()
    assert (page.title(), len([each for each in complaints if "Content Security Policy" in each])) == ("", 1)
