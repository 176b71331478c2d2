"""The digest: each finding and each flag on a thesis told once, in Markdown, and sent to a webhook."""

import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from operator import itemgetter
from pathlib import Path
from typing import Self

from filelock import FileLock
from pydantic import BaseModel
from pydantic_core import to_json

from assay.model.errors import AssayError
from assay.model.settings import Settings
from assay.model.theses import Flag
from assay.research.changes import RANK, cited, subject, weight
from assay.research.markdown import escaped, link
from assay.store.home import Home, write_file
from assay.store.snapshot import Row, Snapshot

_LISTED = 50
# A finding can reach the store some days after it became public, and still be news.
_STILL_NEWS = timedelta(days=7)


class _Told(BaseModel):
    """What digests have covered so far."""

    number: int = 0
    moment: str = "-infinity"
    as_of: date = date.max
    finding_ids: set[str] = set()
    flag_ids: set[str] = set()
    """Those that stood then, so that one which clears and comes back is told again."""
    file_notes: set[str] = set()

    @classmethod
    def read(cls, path: Path) -> Self:
        return cls.model_validate_json(path.read_bytes()) if path.exists() else cls()


@dataclass(frozen=True)
class Digest:
    path: Path
    count: int
    listed: list[Row]
    flags: list[Flag]


def write(home: Home, settings: Settings) -> Digest | None:
    """Tell what the snapshot holds that no digest has told. With no new snapshot, finding or flag, tell nothing."""
    if not home.snapshot.exists():
        return None
    state = home.digests / ".told.json"
    with _locked(home), Snapshot(home) as snapshot:
        told = _Told.read(state)
        if (told.moment, told.as_of) == (snapshot.moment, snapshot.as_of):
            return None
        digest = _write(snapshot, settings, told)
        # Last, so that after a crash the same digest is written again under the same name.
        write_file(
            state,
            told.model_copy(update={"moment": snapshot.moment, "as_of": snapshot.as_of}).model_dump_json().encode(),
        )
        return digest


def _write(snapshot: Snapshot, settings: Settings, told: _Told) -> Digest | None:
    from assay.research.theses import appraisal, files  # They import the search index, which `status` has no use for.

    standing = {row["finding_id"] for row in snapshot.rows("SELECT finding_id FROM gold.findings")}
    new = snapshot.rows(
        f"FROM gold.findings WHERE finding_id IN (SELECT unnest(string_split(?, ' '))) ORDER BY {RANK}",
        [" ".join(standing - told.finding_ids)],
    )
    flagged, broken = appraisal.flags(snapshot), set(files.faults(snapshot.home))
    flags, notes = [flag for flag in flagged if flag.flag_id not in told.flag_ids], sorted(broken - told.file_notes)
    told.flag_ids, told.file_notes = {flag.flag_id for flag in flagged}, broken
    if not (new or flags or notes) and told.moment == snapshot.moment:
        return None
    horizon = min(told.as_of, snapshot.as_of) - _STILL_NEWS
    sections = {
        "News": [row for row in new if row["published_at"] >= horizon],
        "Older, but new to this store": _recent_first([row for row in new if row["published_at"] < horizon], horizon),
    }
    listed = cited(snapshot, [row for rows in sections.values() for row in rows[:_LISTED]])
    retracted = _retracted(snapshot, told.finding_ids - standing)
    text = "\n".join(_markdown(snapshot, sections, retracted, list(_on_theses(flags, notes))))

    told.number, told.finding_ids = told.number + 1, standing
    path = snapshot.home.digests / f"{told.number:06}-{snapshot.as_of}.md"
    for copy in (path, path.with_name("latest.md")):
        write_file(copy, text.encode())
    if (new or retracted or flags or notes) and settings.sources.webhook_url:
        body = {"id": f"{path.stem}@{snapshot.moment}", "text": text, "count": len(new), "findings": listed}
        body["thesis_flags"] = flags
        write_file(_outbox(snapshot.home) / f"{path.stem}.json", to_json(body))
    return Digest(path, len(new), listed, flags)


def _on_theses(flags: list[Flag], notes: list[str]) -> Iterator[str]:
    yield from (f"- Not applied: {escaped(note)}\n" for note in notes)
    for flag in flags:
        lines = [f"- **{escaped(flag.thesis)}**, claim {escaped(flag.claim)}, {escaped(flag)}"]
        for statement in flag.statements:
            sources = dict.fromkeys(f"{link(c.citation, c.url)}, `{c.locator}`" for c in statement.citations)
            lines.append(f"  - {escaped(statement.text)} ({'; '.join([*sources, statement.claim_class])})")
        yield "\n".join(lines) + "\n"


def _recent_first(findings: list[Row], today: date) -> list[Row]:
    """What still matters: each subject's latest of a kind, and the recent before the old."""
    latest = {
        (subject(row), row["detector"]): row for row in sorted(findings, key=itemgetter("published_at", "materiality"))
    }

    def rank(row: Row) -> tuple[bool, float]:
        return latest[subject(row), row["detector"]] is not row, -weight(row, today)

    return sorted(findings, key=rank)


def _retracted(snapshot: Snapshot, finding_ids: set[str]) -> list[Row]:
    return snapshot.rows(
        f"""FROM (
                SELECT DISTINCT ON (finding_id) finding.*, finding.valid_from AS published_at, ticker, company
                FROM silver.findings AS finding LEFT JOIN gold.companies USING (company_key)
                WHERE finding_id IN (SELECT unnest(string_split(?, ' '))) ORDER BY recorded_from DESC
            ) ORDER BY {RANK}""",
        [" ".join(finding_ids)],
    )


def _markdown(
    snapshot: Snapshot, sections: dict[str, list[Row]], retracted: list[Row], on_theses: list[str]
) -> Iterator[str]:
    kinds = Counter(row["kind"].replace("_", " ") for rows in sections.values() for row in rows)
    yield f"# What moved, {snapshot.as_of}\n"
    kinds += Counter({"flags on theses": len(on_theses)})
    yield f"{', '.join(f'{kind}: {count:,}' for kind, count in kinds.most_common()).capitalize() or 'Nothing moved'}.\n"
    yield from ["## Theses\n", *on_theses] if on_theses else ()
    for title, rows in sections.items():
        if rows:
            yield f"## {title}\n"
            yield from (entry(row) for row in rows[:_LISTED])
        if more := rows[_LISTED:]:
            yield f"And {len(more):,} more: `assay changes --since {min(row['published_at'] for row in more)}`\n"
    if retracted:
        yield "## Told earlier, and no longer so\n"
        yield from (f"- {_headline(row)}" for row in retracted[:_LISTED])
        yield f"- And {len(more):,} more\n" if (more := retracted[_LISTED:]) else ""
    yield f"`--known-at '{snapshot.moment}'` reads the store as it was for this digest.\n"


def _headline(finding: Row) -> str:
    return f"**{escaped(subject(finding))}**, {finding['published_at']}: {escaped(finding['summary'])}"


def entry(finding: Row) -> str:
    """One finding as an item of a Markdown list."""
    lines = [f"- {_headline(finding)}"]
    if finding["before"]:
        source = f" ({escaped(finding['before_citation'])})" if finding["before_citation"] else ""
        lines.append(f"  - Before: {escaped(finding['before'])}{source}")
    if finding["after"]:
        lines.append(f"  - After: {escaped(finding['after'])}")
    if finding["citation"]:
        place = finding["locator"] or finding["doc_id"]
        lines.append(f"  - Source: {link(finding['citation'], finding['url'])}, `{place}`, {finding['claim_class']}")
    return "\n".join(lines) + "\n"


def deliver(home: Home, settings: Settings) -> list[str]:
    """Send the digests that wait, oldest first. One that fails stays for the next time. Returns what failed."""
    if not settings.sources.webhook_url or not waiting(home):
        return []
    from assay.sources.http import post_json

    with _locked(home):
        for path in waiting(home):
            body = json.loads(path.read_bytes())
            try:
                post_json(settings.sources.webhook_url, body, {"Idempotency-Key": body["id"]})
            except AssayError as error:
                return [f"the webhook did not take the digest {path.stem}: {error}"]
            path.unlink()
    return []


def waiting(home: Home) -> list[Path]:
    return sorted(_outbox(home).glob("*.json"))


def _outbox(home: Home) -> Path:
    return home.digests / "outbox"


def _locked(home: Home) -> FileLock:
    return FileLock(home.digests / ".lock")
