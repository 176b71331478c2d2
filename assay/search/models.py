"""The embedding model and the reranker. Both are optional, and run in this process unless a server is named."""

import hashlib
import math
import os
import sqlite3
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from functools import cache
from importlib.util import find_spec
from typing import Any, NamedTuple

import numpy as np
import numpy.typing as npt

from assay.evidence.models import Models
from assay.model.errors import AssayError
from assay.model.roles import Role
from assay.search.index import Page, PageKey
from assay.search.passages import passages
from assay.search.shelf import Shelf
from assay.store.home import Home

PASSAGE_CHARACTERS = 900
_BATCH = 16
Vectors = npt.NDArray[np.float32]
# Threads share the models. Two would each load one, and a tokenizer fails if two use it at once.
_IN_USE = threading.Lock()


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


def _model(kind: str, name: str | None) -> Any:
    if not name:
        raise Unavailable("its model is switched off in assay.toml")
    with _IN_USE:
        model = _load(kind, name)
    if isinstance(model, Unavailable):
        raise model
    return model


def _server(models: Models, role: Role) -> str | None:
    setting = models.setting(role)
    return setting.address if setting else None


def relevance(models: Models, question: str, texts: Sequence[str], doc_ids: Iterable[str]) -> list[float]:
    """As logits."""
    if not _server(models, "rerank"):
        model, pairs = _model("CrossEncoder", models.name("rerank")), [(question, text) for text in texts]
        with _IN_USE:
            return list(map(float, model.predict(pairs, batch_size=8, show_progress_bar=False)))
    scores = models.rerank(question, texts, doc_ids) if texts else []
    # llama.cpp gives logits, and other servers probabilities.
    if all(0 <= score <= 1 for score in scores):
        return [math.log((score + 1e-5) / (1 - score + 1e-5)) for score in scores]
    return [max(-20, min(score, 20)) for score in scores]


class Nearness(NamedTuple):
    likeness: float
    passage: int


class Embeddings:
    """Each page's passages as unit vectors, cached by the hash of the page's text."""

    def __init__(self, home: Home, models: Models, shelf: Shelf) -> None:
        self._models, self._shelf, server = models, shelf, _server(models, "embed")
        self._own = None if server else _model("SentenceTransformer", models.name("embed"))
        name = f"{server or ''}{models.name('embed')}"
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

    def _encode(self, texts: list[str], *doc_ids: str) -> Vectors:
        if self._own is not None:
            with _IN_USE:
                return np.asarray(
                    self._own.encode(texts, batch_size=_BATCH, normalize_embeddings=True, show_progress_bar=False)
                )
        batches = (self._models.embed(texts[at : at + _BATCH], doc_ids) for at in range(0, len(texts), _BATCH))
        vectors = np.array([vector for batch in batches for vector in batch], np.float32)
        return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True))

    def add(self, pages: Iterable[Page]) -> None:
        with self._open() as db:
            for page in pages:
                digest = hashlib.sha256(page.text.encode()).digest()
                if not db.execute("SELECT 1 FROM vectors WHERE digest = ?", [digest]).fetchone():
                    doc_id = self._shelf.documents[page.key.text_id].row["doc_id"]
                    # A server refuses an empty text.
                    vectors = self._encode(passages(page.text, PASSAGE_CHARACTERS) or [" "], doc_id)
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
