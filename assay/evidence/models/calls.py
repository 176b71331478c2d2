"""The one way to a model: each call is checked for confidential documents, held to its budgets, and logged."""

import hashlib
import time
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib.util import find_spec

from pydantic import ValidationError

from assay.evidence.models.confidential import confidential
from assay.evidence.models.prompts import Exhibit, Prompt, T, inert, read_reply, tokens
from assay.evidence.models.records import Call, ModelFailed, recorded
from assay.model.metadata import complaint
from assay.model.roles import ChatRole, ModelSetting, Role
from assay.model.settings import Settings
from assay.store.home import write_file
from assay.store.snapshot import Snapshot

# Or a command of a hundred calls would wait out a hundred timeouts.
GIVE_UP_AFTER = 3
BUSY_SECONDS = 1.0


class Models:
    """Make one for a command, whose budget it holds."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._home = snapshot.home
        self._settings = Settings.read(self._home.settings).models
        self._steps = self._tokens = 0
        self._unanswered: Counter[str | None] = Counter()

    def name(self, role: Role) -> str | None:
        return setting.model if (setting := self._settings.of(role)) else None

    def barred(self, role: Role, doc_ids: Iterable[str]) -> set[str]:
        """The documents that this role's model may not see, for a caller that can do without them."""
        setting = self._settings.of(role)
        return set() if setting and setting.is_local else confidential(self._home, doc_ids)

    def propose(self, role: ChatRole, task: str, exhibits: Sequence[Exhibit], shape: type[T]) -> T:
        """The model's reply to a task of Assay's. It has the right shape, and nothing more is known of it."""
        with self._call(role, (doc_id for exhibit in exhibits for doc_id in exhibit.doc_ids)) as (setting, call):
            prompt = Prompt.of(task, exhibits, shape)
            asked = setting.provider, setting.address, setting.model, setting.output, prompt
            call.request = hashlib.sha256(repr(asked).encode()).hexdigest()
            kept = self._home.cache / "replies" / call.request[:2] / call.request
            with suppress(OSError, ValueError):
                proposal = read_reply(kept.read_text("utf-8"), shape)
                call.outcome = "cached"
                return proposal
            text, proposal = self._converse(setting, call, prompt, shape)
            with suppress(OSError):  # A reader may have no right to write.
                write_file(kept, text.encode())
            return proposal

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

    def _converse(self, setting: ModelSetting, call: Call, prompt: Prompt, shape: type[T]) -> tuple[str, T]:
        if not all(map(find_spec, ("pydantic_ai", "openai", "anthropic"))):
            raise ModelFailed("its client is not installed. Install Assay with its `llm` extra", "not_set_up")
        from assay.evidence.models import providers

        corrections: list[tuple[str, str]] = []
        while call.steps < setting.steps:
            size = tokens(prompt.instructions, *prompt.exhibits, *(text for pair in corrections for text in pair))
            self._afford(setting, size)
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
        if size > setting.input_tokens:
            limit = f"input_tokens = {setting.input_tokens}"
            raise ModelFailed(f"a request of about {size:,} tokens is too long ({limit})", "too_long")
        if self._steps >= steps:
            raise ModelFailed(f"this command's budget is spent (command_steps = {steps})", "over_budget")
        if self._tokens + size + setting.output_tokens > budget:
            raise ModelFailed(f"this command's budget is spent (command_tokens = {budget})", "over_budget")
        if self._unanswered[setting.address] >= GIVE_UP_AFTER:
            raise ModelFailed(f"{setting.address} failed to answer {GIVE_UP_AFTER} times in a row", "unreachable")
