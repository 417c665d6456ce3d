"""A pretrained decoder that a CPU can afford.

The language model reads only the words so far, so what it makes of them is worked out once. A small network then adds
the context to its last state. That is about twenty times less work a step than sending a gradient through the model.
"""

from collections.abc import Iterable, Sequence
from itertools import groupby, islice

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from pointat.core.memo import Memo
from pointat.training.decoders import LONGEST, Decoder, language_model

Prefix = tuple[int, ...]
_WIDTH, _DROPOUT = 512, 0.1
_REMEMBERED, _READ_AT_ONCE, _SAMPLED = 400_000, 64, 64


class FrozenDecoder(Decoder):
    """It starts as the language model, held to the tokens that `instructions` use."""

    def __init__(self, name: str, instructions: Iterable[str]) -> None:
        super().__init__()
        self._reader = reader = _LanguageModel(name)
        texts = [reader.encode(text) for text in dict.fromkeys(instructions)]
        self._tokens = sorted({reader.end, *(token for text in texts for token in text)})
        self._places = {token: at for at, token in enumerate(self._tokens)}
        self.width, self.end = _WIDTH, reader.end
        # A few of GPT-2's features are a hundred times the others.
        usual = reader.states([prefix for text in islice(texts, _SAMPLED) for prefix in _prefixes(text)])
        self.mean, self.spread = (nn.Buffer(each, persistent=False) for each in (usual.mean(0), usual.std(0) + 1e-3))
        self.table = nn.Buffer(reader.model.get_output_embeddings().weight[self._tokens], persistent=False)
        self.words, self.change = nn.Linear(usual.shape[1], 2 * _WIDTH), nn.Linear(_WIDTH, usual.shape[1], bias=False)
        self.dropout = nn.Dropout(_DROPOUT)
        nn.init.zeros_(self.change.weight)

    def forward(self, contexts: Tensor, texts: Sequence[str]) -> Tensor:
        rows = [tuple(token for token in self._reader.encode(text) if token in self._places) for text in texts]
        lengths = torch.tensor([len(row) + 1 for row in rows], device=contexts.device)
        owners = torch.repeat_interleave(lengths)
        targets = lengths.new_tensor([self._places[token] for row in rows for token in (*row, self.end)])
        logits = self._next(contexts[owners], [prefix for row in rows for prefix in _prefixes(row)])
        losses = cross_entropy(logits.float(), targets, reduction="none")
        return losses.new_zeros(len(rows)).index_add(0, owners, losses) / lengths

    def write(self, contexts: Tensor) -> list[str]:
        written, going = [Prefix()] * len(contexts), list(range(len(contexts)))
        while going:
            chosen = self._next(contexts[going], [written[at] for at in going]).argmax(dim=-1).tolist()
            more = {at: self._tokens[place] for at, place in zip(going, chosen, strict=True)}
            for at in (going := [at for at in going if more[at] != self.end and _may_grow(written[at], more[at])]):
                written[at] += (more[at],)
        return [self._reader.decode(each) for each in written]

    def _next(self, contexts: Tensor, prefixes: list[Prefix]) -> Tensor:
        states = self._reader.states(prefixes).to(contexts.device)
        # What has been said decides which part of the context is still to say.
        gate, shift = self.words((states - self.mean) / self.spread).chunk(2, dim=-1)
        changed: Tensor = states + self.change(self.dropout(2 * gate.sigmoid() * contexts + nn.functional.gelu(shift)))
        return changed @ self.table.T


class _LanguageModel:
    """It is no module, so it is neither trained, saved nor sharded, and stays on the CPU."""

    def __init__(self, name: str) -> None:
        self._tokenizer, self.model = language_model(name)
        self.model.eval().requires_grad_(False)
        self.end: int = self._tokenizer.eos_token_id
        self._states = Memo(self._read, tuple, _REMEMBERED)

    def encode(self, text: str) -> Prefix:
        # After a space, a first word is the token that it is anywhere else.
        return tuple(self._tokenizer.encode(f" {text}", add_special_tokens=False, split_special_tokens=True)[:LONGEST])

    def decode(self, tokens: Prefix) -> str:
        return str(self._tokenizer.decode(tokens)).strip()

    def states(self, prefixes: list[Prefix]) -> Tensor:
        return torch.stack(self._states(prefixes)).float()

    def _read(self, prefixes: list[Prefix]) -> list[Tensor]:
        """One pass over a text gives the states of all its beginnings."""
        longest, states = set(prefixes) - {each[:-1] for each in prefixes if each}, dict[Prefix, Tensor]()
        for _, group in groupby(sorted(longest, key=lambda each: (len(each), each)), len):
            while batch := list(islice(group, _READ_AT_ONCE)):
                with torch.autocast("cpu", enabled=False):
                    output = self.model.base_model(torch.tensor([(self.end, *each) for each in batch]), use_cache=False)
                for text, rows in zip(batch, output.last_hidden_state.half(), strict=True):
                    states |= zip(_prefixes(text), rows, strict=True)
        return [states[each].clone() for each in prefixes]


def _may_grow(text: Prefix, token: int) -> bool:
    """A text ends where it would begin to go round in a circle."""
    return len(text) < LONGEST and all(text[at : at + 3] != (*text[-2:], token) for at in range(len(text) - 2))


def _prefixes(text: Prefix) -> list[Prefix]:
    return [text[:length] for length in range(len(text) + 1)]
