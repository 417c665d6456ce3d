"""MiniLM without the general machinery, and its export with 8-bit weights."""

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from tokenizers import Tokenizer
from torch import Tensor, nn
from transformers import AutoModel

from recipes.common import to_onnx

BASE = "sentence-transformers/all-MiniLM-L6-v2"
MAX_TOKENS = 24
HEADS = 12


def tokenizer() -> Tokenizer:
    loaded = Tokenizer.from_pretrained(BASE)
    loaded.no_padding()
    loaded.enable_truncation(MAX_TOKENS)
    return loaded


class MiniLM(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        bert = AutoModel.from_pretrained(BASE)
        table = bert.embeddings.word_embeddings.weight.detach()
        # The word table stays as it is, so that words which tuning never sees keep their meaning.
        self.register_buffer("steps", table.abs().amax(dim=1, keepdim=True) / 127)
        self.register_buffer("table", (table / self.steps).round().to(torch.int8))
        places = (
            bert.embeddings.position_embeddings.weight[:MAX_TOKENS] + bert.embeddings.token_type_embeddings.weight[0]
        )
        self.register_buffer("places", places.detach())
        self.norm, self.layers = bert.embeddings.LayerNorm, bert.encoder.layer

    def embed(self, tokens: Tensor) -> Tensor:
        return self.norm(self.table[tokens].float() * self.steps[tokens] + self.places[: tokens.shape[1]])

    def forward(self, tokens: Tensor) -> Tensor:  # (texts, length), unpadded -> (texts, length, 384)
        states = self.embed(tokens)
        for layer in self.layers:
            own = layer.attention.self
            mixed = _attend(own.query(states), own.key(states), own.value(states))
            states = _rest_of(layer, mixed, states)
        return states

    def ragged(self, texts: list[list[int]]) -> Tensor:
        """The pooled vectors of texts of many lengths. Only attention sees padding, and it is the cheap part."""
        tokens = nn.utils.rnn.pad_sequence([torch.tensor(text) for text in texts], batch_first=True)
        real = tokens > 0
        # Each place's row among the real tokens. Rounding the rows up lets the matrix library reuse its plans.
        rows = (real.flatten().cumsum(0) - 1).view_as(real)
        places = real.flatten().nonzero()[:, 0]
        places = nn.functional.pad(places, (0, -len(places) % 64))
        states = self.embed(tokens).flatten(0, 1)[places]
        for layer in self.layers:
            own = layer.attention.self
            parts = (nn.functional.embedding(rows, part(states)) for part in (own.query, own.key, own.value))
            mixed = _attend(*parts, hidden=~real[:, None, None]).flatten(0, 1)[places]
            states = _rest_of(layer, mixed, states)
        return nn.functional.normalize((states.float()[rows] * real[..., None]).sum(dim=1))


def _attend(queries: Tensor, keys: Tensor, values: Tensor, hidden: Tensor | None = None) -> Tensor:
    queries, keys, values = (part.unflatten(2, (HEADS, 32)).transpose(1, 2) for part in (queries, keys, values))
    with torch.autocast("cpu", enabled=False):
        scores = queries.float() @ keys.float().transpose(2, 3) / 32**0.5
        scores = scores if hidden is None else scores.masked_fill(hidden, -1e4)
        return (scores.softmax(-1) @ values.float()).transpose(1, 2).flatten(2)


def _rest_of(layer: nn.Module, mixed: Tensor, states: Tensor) -> Tensor:
    states = layer.attention.output.LayerNorm(layer.attention.output.dense(mixed) + states)
    return layer.output.LayerNorm(layer.output.dense(nn.functional.gelu(layer.intermediate.dense(states))) + states)


def exported(model: MiniLM) -> onnx.ModelProto:
    """Each token's activations are rounded on a scale of their own: a shared one would tie a text to its batch."""
    graph = to_onnx(model, {"tokens": torch.ones(2, 5, dtype=torch.int64)}, {"tokens": [0, 1]}, ["states"])
    tensors = {tensor.name: tensor for tensor in graph.graph.initializer}
    constants = {"last": np.array([-1]), "step": np.float32(1 / 127), "zero": np.uint8(128)}
    nodes, rounded = [], set()
    for node in graph.graph.node:
        if node.op_type != "MatMul" or node.input[1] not in tensors:
            nodes.append(node)
            continue
        (x, w), (y,) = node.input, node.output
        weights = numpy_helper.to_array(tensors[w])
        # Seven bits, because eight overflow on processors without VNNI.
        constants[f"{w}.steps"] = steps = np.abs(weights).max(axis=0) / 63
        tensors[w].CopyFrom(numpy_helper.from_array(np.round(weights / steps).astype(np.int8), w))
        if x not in rounded:
            rounded.add(x)
            nodes += [
                helper.make_node("Abs", [x], [f"{x}.abs"]),
                helper.make_node("ReduceMax", [f"{x}.abs", "last"], [f"{x}.peak"]),
                helper.make_node("Div", [x, f"{x}.peak"], [f"{x}.unit"]),
                helper.make_node("QuantizeLinear", [f"{x}.unit", "step", "zero"], [f"{x}.bytes"]),
            ]
        operands = [f"{x}.bytes", w, "step", f"{w}.steps", "zero"]
        nodes.append(helper.make_node("MatMulIntegerToFloat", operands, [f"{y}.unit"], domain="com.microsoft"))
        nodes.append(helper.make_node("Mul", [f"{y}.unit", f"{x}.peak"], [y]))
    del graph.graph.node[:]
    graph.graph.node.extend(nodes)
    graph.graph.initializer.extend(
        numpy_helper.from_array(np.asarray(value), name) for name, value in constants.items()
    )
    graph.opset_import.append(helper.make_opsetid("com.microsoft", 1))
    return graph
