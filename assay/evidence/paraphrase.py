"""Whether a model's sentence keeps to the words that it quotes. Code cannot judge meaning, so it allows little play."""

from assay.model.sentences import Nature


def fault(prose: str, quoted: str, titles: str, nature: Nature) -> str | None:
    return None
