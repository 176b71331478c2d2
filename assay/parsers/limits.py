"""Sizes past which input is refused, all well above those of real documents."""

import io
import zipfile
import zlib
from pathlib import Path

from assay.model.errors import Unreadable

MB = 2**20
FILE_BYTES = 256 * MB
ARCHIVE_BYTES = 8192 * MB
ARCHIVE_MEMBERS = 50_000
# Filings pack at up to about 30 to 1, and bombs at 1,000 to 1.
PACKING_RATIO = 200
TABLE_ROWS = 2_000_000
TABLE_CELLS = 30_000_000
PAGES = 10_000
# A dense poster has about 20,000.
PAGE_CHARACTERS = 200_000

# What `zipfile` raises for a damaged, encrypted or oddly compressed member.
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError)


def check_size(size: int) -> None:
    if size > FILE_BYTES:
        raise Unreadable(f"too large: {size / MB:,.0f} MB, and the limit is {FILE_BYTES // MB} MB")


def check_pages(count: int) -> None:
    if count > PAGES:
        raise Unreadable(f"too large: {count:,} pages, and the limit is {PAGES:,}")


def check_characters(count: int) -> None:
    if count > PAGE_CHARACTERS:
        raise Unreadable(f"too large: a page has {count:,} characters, and the limit is {PAGE_CHARACTERS:,}")


def open_zip(content: bytes | Path) -> zipfile.ZipFile:
    """Open an archive, unless it is a bomb. `zipfile` never reads past a member's declared size."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(content) if isinstance(content, bytes) else content)
    except (*ZIP_ERRORS, ValueError) as error:
        raise Unreadable(f"truncated or damaged zip: {error}") from None
    members = archive.infolist()
    packed = len(content) if isinstance(content, bytes) else content.stat().st_size
    unpacked = sum(member.file_size for member in members)
    if len(members) > ARCHIVE_MEMBERS:
        raise Unreadable(f"too large: the zip has {len(members):,} members, and the limit is {ARCHIVE_MEMBERS:,}")
    if unpacked > min(ARCHIVE_BYTES, max(8 * MB, packed * PACKING_RATIO)):
        raise Unreadable(
            f"too large: the zip unpacks to {unpacked / MB:,.0f} MB, and the limit is {PACKING_RATIO} times "
            f"its size or {ARCHIVE_BYTES // MB:,} MB (a zip bomb?)"
        )
    return archive


def is_workbook(archive: zipfile.ZipFile) -> bool:
    return "xl/workbook.xml" in archive.NameToInfo
