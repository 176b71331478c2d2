"""The embedding model and the reranker. Both are optional, and run on this machine."""

import hashlib
import os
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from functools import cache
from importlib.util import find_spec
from typing import Any, NamedTuple

import numpy as np
import numpy.typing as npt

from assay.model.errors import AssayError
from assay.search.index import Page, PageKey
from assay.search.passages import passages
from assay.store.home import Home

PASSAGE_CHARACTERS = 900
Vectors = npt.NDArray[np.float32]


class Unavailable(AssayError):
    """A model cannot be had, so search does without it."""


@cache
def _load(kind: str, name: str) -> Any:
    """A model, or the reason why there is none, so that a process asks the hub only once."""
    if not find_spec("sentence_transformers"):
        return Unavailable("the models are not installed. Install Assay with its `models` extra")
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    import sentence_transformers
    from transformers.utils import logging

    logging.set_verbosity_error()
    logging.disable_progress_bar()
    for local in (True, False):
        try:
            return getattr(sentence_transformers, kind)(name, device="cpu", local_files_only=local)
        except (OSError, ValueError) as error:
            cause = str(error).splitlines()[0]
    return Unavailable(f"the model {name} cannot be loaded: {cause}")


def _model(kind: str, name: str) -> Any:
    if not name:
        raise Unavailable("its model is switched off in assay.toml")
    if isinstance(model := _load(kind, name), Unavailable):
        raise model
    return model


def relevance(name: str, question: str, texts: Sequence[str]) -> list[float]:
    pairs = [(question, text) for text in texts]
    return list(map(float, _model("CrossEncoder", name).predict(pairs, batch_size=8, show_progress_bar=False)))


class Nearness(NamedTuple):
    likeness: float
    passage: int


class Embeddings:
    """Each page's passages as unit vectors, cached by the hash of the page's text."""

    def __init__(self, home: Home, name: str) -> None:
        self._model = _model("SentenceTransformer", name)
        self._path = home.cache / "embeddings" / f"{hashlib.sha256(name.encode()).hexdigest()[:16]}.sqlite"
        self._path.parent.mkdir(parents=True, exist_ok=True)
        with self._open() as db:
            db.executescript(
                """PRAGMA journal_mode = WAL;
                   CREATE TABLE IF NOT EXISTS vectors (digest PRIMARY KEY, passages);
                   CREATE TABLE IF NOT EXISTS pages (text_id, page_no, digest, PRIMARY KEY (text_id, page_no))"""
            )

    def _open(self) -> closing[sqlite3.Connection]:
        return closing(sqlite3.connect(self._path, timeout=60, isolation_level=None))

    def _encode(self, texts: list[str]) -> Vectors:
        return np.asarray(self._model.encode(texts, batch_size=16, normalize_embeddings=True, show_progress_bar=False))

    def add(self, pages: Iterable[Page]) -> None:
        with self._open() as db:
            for page in pages:
                digest = hashlib.sha256(page.text.encode()).digest()
                if not db.execute("SELECT 1 FROM vectors WHERE digest = ?", [digest]).fetchone():
                    vectors = self._encode(passages(page.text, PASSAGE_CHARACTERS) or [""])
                    db.execute(
                        "INSERT OR IGNORE INTO vectors VALUES (?, ?)", [digest, vectors.astype(np.float16).tobytes()]
                    )
                db.execute("INSERT OR IGNORE INTO pages VALUES (?, ?, ?)", [*page.key, digest])

    def nearest(self, question: str, text_ids: Iterable[str]) -> Iterator[tuple[PageKey, Nearness]]:
        """How near a question is to each embedded page of these texts."""
        [asked] = self._encode([question])
        query = "SELECT page_no, passages FROM pages JOIN vectors USING (digest) WHERE text_id = ?"
        with self._open() as db:
            for text_id in text_ids:
                for page_no, stored in db.execute(query, [text_id]):
                    each = np.frombuffer(stored, np.float16).reshape(-1, len(asked)).astype(np.float32) @ asked
                    yield PageKey(text_id, page_no), Nearness(float(each.max()), int(each.argmax()))
