"""Short texts to unit vectors, by MiniLM tuned on the language of interfaces."""

import threading
from collections import OrderedDict, defaultdict
from collections.abc import Sequence

import numpy as np
from tokenizers import Tokenizer

from pointat.core.arrays import Floats
from pointat.runtime.models import Network, model_file

WIDTH = 384
_REMEMBERED = 8192


class TextEncoder:
    def __init__(self, threads: int | None) -> None:
        self._network = Network(model_file("words.onnx"), threads)
        self._tokenizer = Tokenizer.from_str(self._network.metadata["tokenizer"])
        self._known: OrderedDict[str, Floats] = OrderedDict()
        self._lock = threading.Lock()

    def __call__(self, texts: Sequence[str]) -> Floats:
        """A row for each text. A text's vector never depends on its company, so it can be kept."""
        with self._lock:
            vectors = {text: self._known[text] for text in texts if text in self._known}
        # One call for each length needs no padding, which costs time and would change the rounding.
        by_length = defaultdict(list)
        for text in dict.fromkeys(texts):
            if text not in vectors:
                tokens = self._tokenizer.encode(text).ids
                by_length[len(tokens)].append((text, tokens))
        for batch in by_length.values():
            (states,) = self._network(tokens=np.array([tokens for _, tokens in batch], np.int64))
            sums = states.sum(axis=1)
            vectors |= {text: row / np.linalg.norm(row) for (text, _), row in zip(batch, sums, strict=True)}
        with self._lock:
            for text, vector in vectors.items():
                self._known[text] = vector
                self._known.move_to_end(text)
            while len(self._known) > _REMEMBERED:
                self._known.popitem(last=False)
        return np.array([vectors[text] for text in texts], np.float32).reshape(-1, WIDTH)
