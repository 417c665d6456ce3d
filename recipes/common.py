"""What the recipes share: folders, the training loop and the export."""

import math
import os
import pickle
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TypeVar

import cv2
import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from torch import Tensor, nn

from pointat.datasets import read_dataset
from pointat.language.words import plain
from pointat.runtime.models import SHIPPED

WORK = Path(os.environ.get("POINTAT_WORK", "build/recipes"))
"""Data and checkpoints. A recipe resumes from what it finds here, so empty it to start afresh."""
CRAWL = WORK / "crawl"
WEIGHTS = SHIPPED
T = TypeVar("T")
Losses = Callable[[np.random.Generator], dict[str, Tensor]]
"""Draws a batch and returns its named losses."""


def start(seed: int) -> None:
    WORK.mkdir(parents=True, exist_ok=True)
    torch.manual_seed(seed)
    # One thread repeats exactly, and two recipes side by side use two cores better than one recipe does.
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    cv2.setNumThreads(1)


def kept(name: str, make: Callable[[], T]) -> T:
    """The result of `make`, kept on disk between runs."""
    path = WORK / f"{name}.pickle"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = path.with_suffix(".partial")
        partial.write_bytes(pickle.dumps(make()))
        partial.replace(path)
    return pickle.loads(path.read_bytes())


def instructions_of(datasets: Iterable[Path]) -> set[str]:
    """Without case or punctuation. What will be scored on is kept out of training by these."""
    return {plain(sample.instruction) for folder in datasets for sample in read_dataset(folder)}


def conv(inputs: int, outputs: int, kernel: int | tuple[int, int] = 3, **options: object) -> nn.Sequential:
    options.setdefault("padding", 1 if kernel == 3 else 0)
    layer = nn.Conv2d(inputs, outputs, kernel, bias=False, **options)
    return nn.Sequential(layer, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class Residual(nn.Sequential):
    def forward(self, features: Tensor) -> Tensor:
        return features + super().forward(features)


class _Frozen(nn.Module):
    """A convolution and the normalisation after it as one step, with the statistics that it has by now."""

    def __init__(self, layer: nn.Conv2d, norm: nn.BatchNorm2d) -> None:
        super().__init__()
        self.layer, self.norm = layer, norm

    def forward(self, features: Tensor) -> Tensor:
        gain = self.norm.weight * (self.norm.running_var + self.norm.eps).rsqrt()
        weight, bias = self.layer.weight * gain[:, None, None, None], self.norm.bias - self.norm.running_mean * gain
        return self.layer._conv_forward(features, weight, bias)


def freeze_norms(model: nn.Module) -> None:
    """For a later stage, whose steps then take little more than half the time."""
    for block in list(model.modules()):
        if isinstance(block, nn.Sequential) and len(block) == 3 and isinstance(block[1], nn.BatchNorm2d):
            block[0], block[1] = _Frozen(block[0], block[1]), nn.Identity()


def train(
    name: str,
    model: nn.Module,
    losses: Losses,
    *,
    steps: int,
    rate: float,
    seed: int,
    decay: float = 0.05,
) -> None:
    """AdamW with a warm-up and a cosine decay. Each step has its own seed, so a resumed run equals a whole one."""
    trained = [weight for weight in model.parameters() if weight.requires_grad]
    groups = [
        {"params": [weight for weight in trained if weight.ndim > 1], "weight_decay": decay},
        {"params": [weight for weight in trained if weight.ndim <= 1], "weight_decay": 0.0},
    ]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)
    checkpoint, done = WORK / f"{name}.pt", 0
    if checkpoint.exists():
        state = torch.load(checkpoint)
        model.load_state_dict(state["model"])
        optimiser.load_state_dict(state["optimiser"])
        done = state["step"]
    model.train()
    began, history = time.monotonic(), []
    for step in range(done + 1, steps + 1):
        for group in optimiser.param_groups:
            group["lr"] = rate * min(step / (0.03 * steps), 1) * (0.505 + 0.495 * math.cos(math.pi * step / steps))
        torch.manual_seed(seed * 1_000_003 + step)
        parts = losses(np.random.default_rng([seed, step]))
        optimiser.zero_grad()
        sum(parts.values()).backward()
        nn.utils.clip_grad_norm_(trained, 2.0)
        optimiser.step()
        history.append([part.item() for part in parts.values()])
        if step % 200 == 0 or step in (20, steps):
            means = " ".join(f"{key} {value:.3f}" for key, value in zip(parts, np.mean(history, axis=0), strict=True))
            print(f"{name} {step}/{steps} {time.monotonic() - began:.0f}s {means}", flush=True)
            history.clear()
            partial = checkpoint.with_suffix(".partial")
            torch.save({"model": model.state_dict(), "optimiser": optimiser.state_dict(), "step": step}, partial)
            partial.replace(checkpoint)
    model.eval()


def logistic_weights(signs: np.ndarray, right: np.ndarray) -> np.ndarray:
    """By Newton's method, with a slight pull towards zero on all but the first, which is the intercept."""
    weights, pull = np.zeros(signs.shape[1]), np.diag([0.01] + [1] * (signs.shape[1] - 1))
    for _ in range(25):
        chances = 1 / (1 + np.exp(-signs @ weights))
        curvature = signs.T * (chances * (1 - chances)) @ signs + pull
        weights += np.linalg.solve(curvature, signs.T @ (right - chances) - pull @ weights)
    return weights


def fast_maths() -> torch.autocast:
    """Half precision, where the processor has it. Emulated, it is far slower than full precision."""
    native = any(present for name, present in torch.cpu.get_capabilities().items() if "bf16" in name)
    return torch.autocast("cpu", dtype=torch.bfloat16, enabled=native)


def to_onnx(
    model: nn.Module, inputs: dict[str, Tensor], free_axes: dict[str, list[int]], outputs: list[str]
) -> onnx.ModelProto:
    path = WORK / f"export-{os.getpid()}.onnx"
    axes = {name: {axis: f"{name}_{axis}" for axis in free} for name, free in free_axes.items()}
    torch.onnx.export(
        model.eval(),
        tuple(inputs.values()),
        path,
        input_names=list(inputs),
        output_names=outputs,
        dynamic_axes=axes,
        opset_version=20,
        dynamo=False,
    )
    graph = onnx.load(path)
    path.unlink()
    return graph


def ship(graph: onnx.ModelProto, name: str, **metadata: str) -> None:
    """Write a network among the shipped weights, its large tensors as float16. It still computes in float32."""
    for tensor in list(graph.graph.initializer):
        values = numpy_helper.to_array(tensor)
        if values.dtype == np.float32 and values.size > 4096:
            graph.graph.node.insert(0, helper.make_node("Cast", [f"{tensor.name}.half"], [tensor.name], to=1))
            tensor.CopyFrom(numpy_helper.from_array(values.astype(np.float16), f"{tensor.name}.half"))
    helper.set_model_props(graph, metadata)
    partial = WEIGHTS / f"{name}.partial"
    partial.write_bytes(graph.SerializeToString())
    partial.replace(WEIGHTS / name)
    print(f"wrote {name}, {(WEIGHTS / name).stat().st_size / 1e6:.1f} MB")
