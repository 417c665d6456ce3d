"""Short texts to unit vectors, by MiniLM tuned on the language of interfaces."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from tokenizers import Tokenizer

from pointat.core.arrays import Floats
from pointat.core.memo import Memo
from pointat.runtime.models import Network, model_file

WIDTH = 384
_REMEMBERED = 8192


class TextEncoder:
    def __init__(self, threads: int | None) -> None:
        self._network = Network(model_file("words.onnx"), threads)
        self._tokenizer = Tokenizer.from_str(self._network.metadata["tokenizer"])
        self._encode = Memo(self._encode_anew, str, _REMEMBERED)

    def __call__(self, texts: Sequence[str]) -> Floats:
        """A row for each text. A text's vector never depends on its company, so it can be kept."""
        return np.array(self._encode(texts), np.float32).reshape(-1, WIDTH)

    def _encode_anew(self, texts: list[str]) -> list[Floats]:
        # One call for each length needs no padding, which costs time and would change the rounding.
        by_length, vectors = defaultdict(list), dict[str, Floats]()
        for text in texts:
            tokens = self._tokenizer.encode(text).ids
            by_length[len(tokens)].append((text, tokens))
        for batch in by_length.values():
            (states,) = self._network(tokens=np.array([tokens for _, tokens in batch], np.int64))
            sums = states.sum(axis=1)
            vectors |= {text: row / np.linalg.norm(row) for (text, _), row in zip(batch, sums, strict=True)}
        return [vectors[text] for text in texts]
