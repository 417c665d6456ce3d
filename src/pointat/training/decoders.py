"""ACC's decoder, which says the instruction again from one vector."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

import torch
from tokenizers import Tokenizer, decoders, models, normalizers, pre_tokenizers
from torch import Tensor, nn
from torch.nn.functional import cross_entropy
from torch.nn.utils.rnn import pad_sequence

LONGEST = 32
_WORDS, _WIDTH = 2000, 128
_END, _UNKNOWN = "[END]", "[UNK]"


class Decoder(nn.Module):
    width: int
    """Of a context."""
    end: int
    """The token that ends a text."""

    def forward(self, contexts: Tensor, texts: Sequence[str]) -> Tensor:
        """Each text's mean loss per token."""
        raise NotImplementedError

    def write(self, contexts: Tensor) -> list[str]:
        """Greedily."""
        raise NotImplementedError


class _PromptedDecoder(Decoder):
    """The context is its first input."""

    def encode(self, text: str) -> list[int]:
        raise NotImplementedError

    def states(self, contexts: Tensor, tokens: Tensor) -> Tensor:
        """The state before each token and after the last: (texts, tokens + 1, width)."""
        raise NotImplementedError

    def logits(self, states: Tensor) -> Tensor:
        raise NotImplementedError

    def forward(self, contexts: Tensor, texts: Sequence[str]) -> Tensor:
        rows = [torch.tensor([*self.encode(text)[:LONGEST], self.end]) for text in texts]
        targets = pad_sequence(rows, batch_first=True, padding_value=-1).to(contexts.device)
        real = targets >= 0
        states = self.states(contexts, targets[:, :-1].clamp(min=0))
        losses = cross_entropy(self.logits(states[real]).float(), targets[real], reduction="none")
        return losses.new_zeros(real.shape).masked_scatter(real, losses).sum(dim=1) / real.sum(dim=1)


class SmallDecoder(_PromptedDecoder):
    """One recurrent layer that learns the training set's own words from nothing, in milliseconds a step."""

    def __init__(self, instructions: Iterable[str]) -> None:
        super().__init__()
        self._tokenizer = _tokenizer_of(instructions)
        self.width, self.end = _WIDTH, self._tokenizer.get_vocab()[_END]
        size = self._tokenizer.get_vocab_size()
        self.embedding, self.output = nn.Embedding(size, _WIDTH), nn.Linear(_WIDTH, size)
        self.layers = nn.GRU(_WIDTH, _WIDTH, batch_first=True)

    def encode(self, text: str) -> list[int]:
        tokens: list[int] = self._tokenizer.encode(text).ids
        return tokens

    def states(self, contexts: Tensor, tokens: Tensor) -> Tensor:
        # The context comes with every token, and goes straight to the output too. Without that path a short run
        # learns only which words are common.
        states: Tensor = self.layers(torch.cat([contexts[:, None], self.embedding(tokens) + contexts[:, None]], 1))[0]
        return states + contexts[:, None]

    def logits(self, states: Tensor) -> Tensor:
        logits: Tensor = self.output(states)
        return logits

    def write(self, contexts: Tensor) -> list[str]:
        inputs, memory, written = contexts, None, list[Tensor]()
        ended = torch.zeros(len(contexts), dtype=torch.bool, device=contexts.device)
        while len(written) < LONGEST and not ended.all():
            states, memory = self.layers(inputs[:, None], memory)
            tokens = self.output(states[:, 0] + contexts).argmax(dim=-1).masked_fill(ended, self.end)
            inputs, ended = self.embedding(tokens) + contexts, tokens == self.end
            written.append(tokens)
        texts: list[str] = self._tokenizer.decode_batch(torch.stack(written, dim=1).tolist())
        return texts


class PretrainedDecoder(_PromptedDecoder):
    """GPT-2, or another causal language model, all of which learns."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self._tokenizer, self.model = language_model(name)
        self.width, self.end = self.model.config.hidden_size, self._tokenizer.eos_token_id

    def encode(self, text: str) -> list[int]:
        tokens: list[int] = self._tokenizer.encode(text, add_special_tokens=False, split_special_tokens=True)
        return tokens

    def states(self, contexts: Tensor, tokens: Tensor) -> Tensor:
        embedded = self.model.get_input_embeddings()(tokens)
        inputs = torch.cat([contexts[:, None].to(embedded.dtype), embedded], dim=1)
        states: Tensor = self.model.base_model(inputs_embeds=inputs, use_cache=False).last_hidden_state
        return states

    def logits(self, states: Tensor) -> Tensor:
        logits: Tensor = self.model.get_output_embeddings()(states)
        return logits

    def write(self, contexts: Tensor) -> list[str]:
        # If its layers are sharded, `generate` keeps every process going until the last has finished.
        tokens = self.model.generate(
            inputs_embeds=contexts[:, None],
            attention_mask=torch.ones(len(contexts), 1, dtype=torch.long, device=contexts.device),
            max_new_tokens=LONGEST,
            do_sample=False,
            eos_token_id=self.end,
            pad_token_id=self.end,
        )
        texts: list[str] = self._tokenizer.batch_decode(tokens, skip_special_tokens=True)
        return texts


def language_model(name: str) -> tuple[Any, Any]:
    """Its tokenizer, and itself."""
    from transformers import AutoModelForCausalLM, AutoTokenizer

    from pointat.grounders.attention.pretrained import folder_of
    from pointat.runtime.pretrained import loading

    folder = folder_of(name)
    with loading(name):
        model = AutoModelForCausalLM.from_pretrained(folder, dtype=torch.float32, use_safetensors=True)
        return AutoTokenizer.from_pretrained(folder), model


def _tokenizer_of(instructions: Iterable[str]) -> Tokenizer:
    """The commonest words, and letters to spell the rest. Unlike a trained one, it is the same in every process."""
    normalise, split = normalizers.BertNormalizer(lowercase=False), pre_tokenizers.BertPreTokenizer()
    counts = Counter(word for text in instructions for word, _ in split.pre_tokenize_str(normalise.normalize_str(text)))
    letters = sorted({letter for word in counts for letter in word})
    pieces = [_END, _UNKNOWN, *letters, *(f"##{letter}" for letter in letters), *dict(counts.most_common(_WORDS))]
    vocabulary = {piece: at for at, piece in enumerate(dict.fromkeys(pieces))}
    tokenizer = Tokenizer(models.WordPiece(vocabulary, unk_token=_UNKNOWN))
    tokenizer.normalizer, tokenizer.pre_tokenizer, tokenizer.decoder = normalise, split, decoders.WordPiece()
    tokenizer.add_special_tokens([_END, _UNKNOWN])
    return tokenizer
