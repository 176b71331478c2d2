"""Which model plays which role: the `[models]` table of `assay.toml`."""

import os
import re
from ipaddress import ip_address
from typing import Annotated, Any, Literal, Self, get_args
from urllib.parse import urlsplit

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    HttpUrl,
    PositiveInt,
    model_validator,
)

from assay.model.errors import AssayError

ChatRole = Literal["extract", "vision", "synthesise", "judge"]
Role = Literal[ChatRole, "embed", "rerank"]
ROLES: tuple[Role, ...] = get_args(Role)
Provider = Literal["openai-compatible", "openai", "anthropic", "sentence-transformers"]
IN_PROCESS: Provider = "sentence-transformers"

# Each one's address, and the variable in which its key is usually kept.
HOSTED = {
    "openai": ("https://api.openai.com/v1", "OPENAI_API_KEY"),
    "anthropic": ("https://api.anthropic.com", "ANTHROPIC_API_KEY"),
}
SEARCH_PROVIDERS = {"embed": (IN_PROCESS, "openai-compatible", "openai"), "rerank": (IN_PROCESS, "openai-compatible")}
CHAT_PROVIDERS = ("openai-compatible", "openai", "anthropic")


def _as_address(url: str) -> str:
    """As the client will read it, so that the host which is judged is the host which is called."""
    if not re.match("https?://", url, re.I):
        raise ValueError("it must start with http:// or https://")
    parsed = HttpUrl(url)
    if parsed.username or parsed.password or parsed.query or parsed.fragment:
        raise ValueError("it may hold no password or query. A key goes in the variable that `api_key_env` names")
    return str(parsed).rstrip("/")


def _as_variable(name: str) -> str:
    if not re.fullmatch("[A-Z_][A-Z0-9_]*", name):
        raise ValueError("it is the name of an environment variable, in capitals, and never the key itself")
    return name


class ModelSetting(BaseModel):
    """One `[models.ROLE]` table."""

    model_config = ConfigDict(
        frozen=True, extra="forbid", allow_inf_nan=False, use_attribute_docstrings=True, str_strip_whitespace=True
    )

    model: str
    """The provider's name for it. An empty name switches the role off."""
    provider: Annotated[Provider, BeforeValidator(lambda name: str(name).strip().lower())]
    """With a `base_url`, openai-compatible by default."""
    base_url: Annotated[str, AfterValidator(_as_address)] | None = None
    api_key_env: Annotated[str, AfterValidator(_as_variable)] | None = None
    """The environment variable that holds the key."""
    local: bool | None = None
    """Whether it may see confidential documents. By default, only at a loopback address."""
    output: Literal["schema", "prompt"] = "schema"
    """The server holds the reply to its JSON `schema`, or the `prompt` only asks for it."""
    steps: int = Field(default=2, ge=1, le=10)
    """Requests in one call. Each after the first corrects an unusable reply, or follows a busy server's."""
    input_tokens: PositiveInt = 32_000
    """A longer request is refused before it is sent."""
    output_tokens: PositiveInt = 4_000
    timeout_seconds: float = Field(default=120, gt=0, le=86_400)
    """For a whole request, however steadily the reply trickles in."""

    @model_validator(mode="before")
    @classmethod
    def _with_provider(cls, stated: Any) -> Any:
        if not isinstance(stated, dict):
            return stated
        if "api_key" in stated:
            raise ValueError(
                "keys stay out of this file. Put it in an environment variable, and name it in api_key_env"
            )
        if "provider" in stated:
            return stated
        if "base_url" not in stated and stated.get("model"):
            raise ValueError("say where the model is: a `base_url`, or a `provider` (openai or anthropic)")
        return {"provider": "openai-compatible", **stated}

    @model_validator(mode="after")
    def _reachable(self) -> Self:
        if self.model and self.provider == "openai-compatible" and not self.base_url:
            raise ValueError("an openai-compatible server needs its `base_url`")
        if self.provider == IN_PROCESS and (self.base_url or self.local is False):
            raise ValueError(f"{IN_PROCESS} runs inside Assay, so it has no `base_url` and is always local")
        if self.local and self.address in {address for address, _ in HOSTED.values()}:
            raise ValueError(f"{self.address} is a hosted service, and cannot be declared local")
        return self

    @property
    def address(self) -> str | None:
        """Never taken from the environment, where OPENAI_BASE_URL could send a call anywhere."""
        return self.base_url or (HOSTED[self.provider][0] if self.provider in HOSTED else None)

    @property
    def on_loopback(self) -> bool:
        host = urlsplit(self.address or "").hostname or ""
        try:
            return host == "localhost" or ip_address(host).is_loopback
        except ValueError:
            return False

    @property
    def is_local(self) -> bool:
        if self.local is not None:
            return self.local
        # A hosted provider at a loopback address is behind a gateway, and Ollama passes its `-cloud` models on.
        passed_on = self.provider in HOSTED or self.model.lower().endswith(("-cloud", ":cloud"))
        return self.provider == IN_PROCESS or (self.on_loopback and not passed_on)

    @property
    def key_variable(self) -> str | None:
        """A provider's usual key goes only to its usual address."""
        return self.api_key_env or dict(HOSTED.values()).get(self.address or "")

    def key(self) -> str | None:
        if not (variable := self.key_variable):
            return None
        if not (key := os.environ.get(variable, "").strip()):
            raise AssayError(f"its key is missing: set {variable}")
        if not (key.isascii() and key.isprintable()):
            raise AssayError(f"{variable} is sent with each request, so it must be one line of ASCII")
        return key


class ModelSettings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", use_attribute_docstrings=True)

    command_steps: PositiveInt = 500
    """The requests that one command may send, over the four roles that write."""
    command_tokens: PositiveInt = 2_000_000
    """The same for tokens, sent and received."""

    extract: ModelSetting | None = None
    vision: ModelSetting | None = None
    synthesise: ModelSetting | None = None
    judge: ModelSetting | None = None
    embed: ModelSetting = ModelSetting(model="sentence-transformers/all-MiniLM-L6-v2", provider=IN_PROCESS)
    rerank: ModelSetting = ModelSetting(model="cross-encoder/ms-marco-MiniLM-L6-v2", provider=IN_PROCESS)

    @model_validator(mode="before")
    @classmethod
    def _as_typed(cls, stated: Any) -> Any:
        if not isinstance(stated, dict):
            return stated
        stated = dict(stated)
        if "synthesize" in stated and "synthesise" not in stated:
            stated["synthesise"] = stated.pop("synthesize")
        for role in SEARCH_PROVIDERS:
            if isinstance(stated.get(role), dict) and "base_url" not in stated[role]:
                stated[role] = {"provider": IN_PROCESS, **stated[role]}
        return stated

    @model_validator(mode="after")
    def _able(self) -> Self:
        for role in ROLES:
            able = SEARCH_PROVIDERS.get(role, CHAT_PROVIDERS)
            if (setting := self.of(role)) and setting.provider not in able:
                raise ValueError(f"{setting.provider} cannot play the role {role}. Use one of: {', '.join(able)}")
        return self

    def of(self, role: Role) -> ModelSetting | None:
        setting: ModelSetting | None = getattr(self, role)
        return setting if setting and setting.model else None
