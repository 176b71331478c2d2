"""The wire to a model's server. Only `Models` comes here, after it has checked what is sent.

Requests go through pydantic-ai's models, and not its `Agent`, which has tools to offer and checks for updates online.
"""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple, TypeVar

import httpx2
from pydantic_ai.direct import model_request
from pydantic_ai.embeddings import Embedder
from pydantic_ai.embeddings.openai import OpenAIEmbeddingModel
from pydantic_ai.exceptions import ModelConnectionError
from pydantic_ai.messages import BinaryContent, ModelMessage, ModelRequest, ModelResponse, TextPart, UserPromptPart
from pydantic_ai.models import Model, ModelRequestParameters
from pydantic_ai.models.openai import OpenAIChatModel
from pydantic_ai.output import OutputObjectDefinition
from pydantic_ai.profiles.openai import OpenAIModelProfile
from pydantic_ai.providers.openai import OpenAIProvider
from pydantic_ai.providers.openai_compatible import OpenAICompatibleProvider
from pydantic_ai.settings import ModelSettings

from assay.evidence.models.prompts import Prompt
from assay.evidence.models.records import ModelFailed
from assay.model.roles import ModelSetting

T = TypeVar("T")

# Given none, the SDKs would take a hosted provider's key from the environment and send it to this server.
NO_KEY = "none"
BUSY = (429, 503, 529)
ADVICE = {
    400: 'The request may be too long for it, or it may need `output = "prompt"`',
    401: "Check its key",
    403: "Check its key",
    404: "Check the model's name, and the `base_url`, which usually ends in /v1",
}
_COMPATIBLE = OpenAIModelProfile(supports_json_schema_output=True, openai_chat_supports_max_completion_tokens=False)


class Reply(NamedTuple):
    text: str
    cut_short: bool
    input_tokens: int
    output_tokens: int


def chat(setting: ModelSetting, prompt: Prompt, corrections: Sequence[tuple[str, str]]) -> Reply:
    """One request. Each correction is an earlier reply, and what was wrong with it."""
    shown = [part if isinstance(part, str) else _picture(part) for part in prompt.exhibits]
    content = shown[0] if len(shown) == 1 and isinstance(shown[0], str) else shown
    messages: list[ModelMessage] = [ModelRequest([UserPromptPart(content)], instructions=prompt.instructions)]
    for reply, fault in corrections:
        messages.append(ModelResponse([TextPart(reply)]))
        messages.append(ModelRequest([UserPromptPart(fault)], instructions=prompt.instructions))
    limits = ModelSettings(max_tokens=setting.output_tokens)
    if setting.provider == "openai-compatible":
        limits["temperature"] = 0  # The hosted reasoning models refuse one.

    async def ask(client: httpx2.AsyncClient, key: str) -> ModelResponse:
        model, parameters = _chat_model(setting, client, key), ModelRequestParameters()
        if setting.output == "schema" and model.profile.get("supports_json_schema_output"):
            shape = OutputObjectDefinition(prompt.schema, name=prompt.schema.get("title"))
            parameters = ModelRequestParameters(output_mode="native", output_object=shape)
        return await model_request(
            model, messages, model_settings=limits, model_request_parameters=parameters, instrument=False
        )

    response = _exchange(setting, ask)
    text, usage = (response.text or "").encode(errors="replace").decode(), response.usage
    return Reply(text, response.finish_reason == "length", usage.input_tokens, usage.output_tokens)


def embed(setting: ModelSetting, texts: Sequence[str]) -> tuple[list[list[float]], int]:
    """A vector for each text, and the tokens that the server counted."""

    async def ask(client: httpx2.AsyncClient, key: str) -> tuple[list[list[float]], int]:
        model = OpenAIEmbeddingModel(setting.model, provider=_openai(setting, client, key))
        result = await Embedder(model, instrument=False).embed_documents(texts)
        return [list(map(float, vector)) for vector in result.embeddings], result.usage.input_tokens

    return _exchange(setting, ask)


def rerank(setting: ModelSetting, question: str, texts: Sequence[str]) -> list[float]:
    """The `/rerank` of vLLM, llama.cpp, Jina and Cohere, for which pydantic-ai has no client."""

    async def ask(client: httpx2.AsyncClient, key: str) -> list[float]:
        body = {"model": setting.model, "query": question, "documents": list(texts), "top_n": len(texts)}
        response = await client.post(f"{setting.address}/rerank", json=body, headers={"Authorization": f"Bearer {key}"})
        scores = {result["index"]: float(result["relevance_score"]) for result in response.json()["results"]}
        return [scores[place] for place in range(len(texts))]

    return _exchange(setting, ask)


def _picture(data: bytes) -> BinaryContent:
    return BinaryContent(data, media_type="image/jpeg" if data.startswith(b"\xff\xd8") else "image/png")


def _chat_model(setting: ModelSetting, client: httpx2.AsyncClient, key: str) -> Model:
    if setting.provider != "anthropic":
        return OpenAIChatModel(setting.model, provider=_openai(setting, client, key))
    from pydantic_ai.models.anthropic import AnthropicModel
    from pydantic_ai.providers.anthropic import AnthropicProvider

    provider = AnthropicProvider(api_key=key, base_url=setting.address, http_client=client)
    provider.client.max_retries = 0
    return AnthropicModel(setting.model, provider=provider)


def _openai(setting: ModelSetting, client: httpx2.AsyncClient, key: str) -> OpenAIProvider | OpenAICompatibleProvider:
    address = str(setting.address)
    provider = (
        OpenAIProvider(base_url=address, api_key=key, http_client=client)
        if setting.provider == "openai"
        else OpenAICompatibleProvider("assay", base_url=address, api_key=key, http_client=client, profile=_COMPATIBLE)
    )
    provider.client.max_retries = 0  # The SDK's own would escape the budget.
    return provider


def _exchange(setting: ModelSetting, ask: Callable[[httpx2.AsyncClient, str], Awaitable[T]]) -> T:
    """A server's own account of an error is dropped, because it may repeat the request or the key."""
    key = setting.key() or NO_KEY
    status = 200

    async def note(response: httpx2.Response) -> None:
        nonlocal status
        status = response.status_code

    async def exchange() -> T:
        # Neither a proxy in the environment nor a redirect may carry a local call elsewhere.
        direct = setting.is_local or setting.on_loopback
        client = httpx2.AsyncClient(
            transport=httpx2.AsyncHTTPTransport() if direct else None,  # It still reads SSL_CERT_FILE.
            trust_env=not direct,
            follow_redirects=False,
            timeout=setting.timeout_seconds + 1,
            event_hooks={"response": [note]},
        )
        async with client, asyncio.timeout(setting.timeout_seconds):
            return await ask(client, key)

    try:
        return _run(exchange)
    except TimeoutError:
        raise ModelFailed(f"no answer in {setting.timeout_seconds:g} seconds", "unreachable") from None
    except (ModelConnectionError, httpx2.TransportError):
        raise ModelFailed(f"{setting.address} cannot be reached", "unreachable") from None
    except Exception as error:  # noqa: BLE001  The SDKs do not validate a body, so a malformed one can raise anything.
        if status >= 300:
            raise _refusal(status) from None
        raise ModelFailed(f"its server's reply cannot be read ({type(error).__name__})") from None


def _refusal(status: int) -> ModelFailed:
    advice = "Redirects are not followed" if 300 <= status < 400 else ADVICE.get(status)
    message = f"its server answered HTTP {status}" + (f". {advice}" if advice else "")
    return ModelFailed(message, "busy" if status in BUSY else "rejected")


def _run(work: Callable[[], Coroutine[None, None, T]]) -> T:
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return asyncio.run(work())
    # A notebook's thread already runs a loop.
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(lambda: asyncio.run(work())).result()
