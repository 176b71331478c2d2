"""The one way to a model: each call is checked for confidential documents, held to its budgets, and logged."""

import hashlib
import json
import math
import time
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from pathlib import Path

from pydantic import ValidationError

from assay.evidence.models.confidential import confidential
from assay.evidence.models.prompts import Exhibit, Prompt, T, inert, read_reply, tokens
from assay.evidence.models.records import Call, ModelFailed, recorded
from assay.model.errors import AssayError
from assay.model.metadata import complaint
from assay.model.roles import IN_PROCESS, ChatRole, ModelSetting, Role
from assay.model.settings import Settings
from assay.store.home import write_file
from assay.store.snapshot import Snapshot

# Or a command of a hundred calls would wait out a hundred timeouts.
GIVE_UP_AFTER = 3
BUSY_SECONDS = 1.0
# Ollama silently drops what its context cannot hold. A count below any context's size is just a bad count.
_SMALLEST_CONTEXT = 2000
_CLIENTS = ["pydantic_ai", "openai", "anthropic"]


class Models:
    """Make one for a command, whose budget it holds."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._home = snapshot.home
        self._settings = Settings.read(self._home.settings).models
        self._steps = self._tokens = 0
        self._unanswered: Counter[str | None] = Counter()

    def setting(self, role: Role) -> ModelSetting | None:
        return self._settings.of(role)

    def name(self, role: Role) -> str | None:
        return setting.model if (setting := self.setting(role)) else None

    def barred(self, role: Role, doc_ids: Iterable[str]) -> set[str]:
        """The documents that this role's model may not see, for a caller that can do without them."""
        setting = self._settings.of(role)
        return set() if setting and setting.is_local else confidential(self._home, doc_ids)

    def propose(self, role: ChatRole, task: str, exhibits: Sequence[Exhibit], shape: type[T]) -> T:
        """The model's reply to a task of Assay's. It has the right shape, and nothing more is known of it."""
        with self._call(role, (doc_id for exhibit in exhibits for doc_id in exhibit.doc_ids)) as (setting, call):
            prompt = Prompt.of(task, exhibits, shape)
            kept = self._cached(setting, call, prompt)
            with suppress(OSError, ValueError):
                proposal = read_reply(kept.read_text("utf-8"), shape)
                call.outcome = "cached"
                return proposal
            text, proposal = self._converse(setting, call, prompt, shape)
            _keep(kept, text)
            return proposal

    def embed(self, texts: Sequence[str], doc_ids: Iterable[str]) -> list[list[float]]:
        """A server's vector for each text. Search keeps them."""
        with self._call("embed", doc_ids) as (setting, call):
            _check(setting, size := tokens(*texts))
            from assay.evidence.models import providers

            call.steps = 1
            vectors, counted = providers.embed(setting, texts)
            call.input_tokens = counted or size
            sound = all(any(vector) and all(map(math.isfinite, vector)) for vector in vectors)
            if not sound or len(vectors) != len(texts) or len(set(map(len, vectors))) > 1:
                raise ModelFailed("it did not give one vector for each text")
            return vectors

    def rerank(self, question: str, texts: Sequence[str], doc_ids: Iterable[str]) -> list[float]:
        """A server's score for how well each text answers the question."""
        with self._call("rerank", doc_ids) as (setting, call):
            kept = self._cached(setting, call, (question, list(texts)))
            with suppress(OSError, ValueError):
                scores = list(map(float, json.loads(kept.read_bytes())))
                call.outcome = "cached"
                return scores
            _check(setting, size := tokens(question, *texts))
            from assay.evidence.models import providers

            call.steps = 1
            scores, call.input_tokens = providers.rerank(setting, question, texts), size
            if not all(map(math.isfinite, scores)):
                raise ModelFailed("it did not give one score for each text")
            _keep(kept, json.dumps(scores))
            return scores

    @contextmanager
    def _call(self, role: Role, doc_ids: Iterable[str]) -> Iterator[tuple[ModelSetting, Call]]:
        if not (setting := self._settings.of(role)):
            raise ModelFailed(f"no {role} model is set. Add [models.{role}] to {self._home.settings}", "not_set_up")
        call = Call(role, setting.model, setting.address, setting.is_local, sorted(set(doc_ids)))
        with recorded(self._home, call):
            if barred := sorted(self.barred(role, call.documents)):
                which = barred[0] + (f" and {len(barred) - 1} more are" if barred[1:] else " is")
                raise ModelFailed(f"it is not local, and {which} confidential or unknown to the store", "confidential")
            yield setting, call

    def _cached(self, setting: ModelSetting, call: Call, asked: object) -> Path:
        """Where the reply to this request is, or will be."""
        request = setting.provider, setting.address, setting.model, setting.output, asked
        call.request = hashlib.sha256(repr(request).encode()).hexdigest()
        return self._home.cache / "replies" / call.request[:2] / call.request

    def _converse(self, setting: ModelSetting, call: Call, prompt: Prompt, shape: type[T]) -> tuple[str, T]:
        corrections: list[tuple[str, str]] = []
        while call.steps < setting.steps:
            size = tokens(prompt.instructions, *prompt.exhibits, *(text for pair in corrections for text in pair))
            _check(setting, size)
            self._afford(setting, size)
            from assay.evidence.models import providers

            call.steps += 1
            self._steps += 1
            try:
                reply = providers.chat(setting, prompt, corrections)
            except ModelFailed as failure:
                self._unanswered[setting.address] += failure.outcome == "unreachable"
                if failure.outcome != "busy" or call.steps == setting.steps:
                    raise
                time.sleep(BUSY_SECONDS * 2 ** (call.steps - 1))
                continue
            self._unanswered[setting.address] = 0
            # Some servers count nothing.
            sent, received = reply.input_tokens or size, reply.output_tokens or tokens(reply.text)
            call.input_tokens += sent
            call.output_tokens += received
            self._tokens += sent + received
            if _SMALLEST_CONTEXT <= reply.input_tokens < prompt.fewest_tokens:
                raise ModelFailed(f"its server read only {sent:,} tokens of the request. Raise its context length")
            if reply.cut_short:
                raise ModelFailed(f"its reply was cut short (output_tokens = {setting.output_tokens})")
            try:
                return reply.text, read_reply(reply.text, shape)
            except ValidationError as error:
                fault = (
                    f"That does not fit the schema: {complaint(error)[:1000]}. Reply again, with only the JSON object."
                )
                corrections.append((inert(reply.text) or "(nothing)", inert(fault)))
        raise ModelFailed(f"no reply had the shape that was asked for (steps = {setting.steps})")

    def _afford(self, setting: ModelSetting, size: int) -> None:
        """Before each request, counting on the longest reply, so that a budget is never overrun."""
        steps, budget = self._settings.command_steps, self._settings.command_tokens
        if self._steps >= steps:
            raise ModelFailed(f"this command's budget is spent (command_steps = {steps})", "over_budget")
        if self._tokens + size + setting.output_tokens > budget:
            raise ModelFailed(f"this command's budget is spent (command_tokens = {budget})", "over_budget")
        if self._unanswered[setting.address] >= GIVE_UP_AFTER:
            raise ModelFailed(f"{setting.address} failed to answer {GIVE_UP_AFTER} times in a row", "unreachable")


def lacking(setting: ModelSetting) -> str | None:
    """What must be installed or set before a model can be called."""
    extra, modules = ("models", ["sentence_transformers"]) if setting.provider == IN_PROCESS else ("llm", _CLIENTS)
    if not all(map(find_spec, modules)):
        return f"its library is not installed. Install Assay with its `{extra}` extra"
    try:
        setting.key()
    except AssayError as error:
        return str(error)
    return None


def _check(setting: ModelSetting, size: int) -> None:
    if lack := lacking(setting):
        raise ModelFailed(lack, "not_set_up")
    if size > setting.input_tokens:
        limit = f"input_tokens = {setting.input_tokens}"
        raise ModelFailed(f"a request of about {size:,} tokens is too long ({limit})", "too_long")


def _keep(path: Path, reply: str) -> None:
    with suppress(OSError):  # A reader may have no right to write.
        write_file(path, reply.encode())
