"""The trained detector as the three 8-bit stages that `pointat.perception.detector` runs."""

from collections.abc import Iterator
from itertools import islice

import cv2
import numpy as np
import onnx
from onnx import numpy_helper

from recipes.common import ship
from recipes.quantising import Feed, part_of, quantised
from recipes.screens import TRAINING, labelled_screens

_SCREENS, _SIDE = 48, 640
# Each name is the one that torch's exporter gives, with the quantiser's suffix.
_TENSORS = {
    "pixels": "/detector/Sub_output_0_quantized",
    "down4": "/detector/down.0/down.0.1/down.0.1.0/Conv_output_0_quantized",
    "down8": "/detector/down.1/down.1.1/Add_output_0_quantized",
    "down16": "/detector/down.2/down.2.1/Add_output_0_quantized",
    "up16": "/detector/up16/up16.0/Conv_output_0_quantized",
    "fine": "/detector/Mul_output_0",
    "coarse": "/detector/coarse/coarse.1/Conv_output_0",
}
_STAGES = {
    "down": (["pixels"], ["down4", "down8", "down16"]),
    "across": (["down16"], ["up16"]),
    "up": (["down4", "down8", "up16"], ["fine", "coarse"]),
}


def export(graph: onnx.ModelProto) -> None:
    whole = quantised(graph, _feeds(), exact=["/detector/fine", "/detector/coarse/coarse.1"])
    _take_four_channels(whole)
    for stage, ends in _STAGES.items():
        ship(part_of(whole, *({name: _TENSORS[name] for name in names} for names in ends)), f"detector-{stage}.onnx")


def _feeds() -> Iterator[Feed]:
    for pixels, scale, _ in islice(labelled_screens(TRAINING), _SCREENS):
        crop = cv2.resize(pixels, None, fx=1 / scale, fy=1 / scale, interpolation=cv2.INTER_AREA)[:_SIDE, :_SIDE]
        crop[0, :2] = [[0], [255]]  # With the whole range seen, the quantised input is the pixels themselves.
        yield {"pixels": np.ascontiguousarray(crop[: len(crop) // 32 * 32, : crop.shape[1] // 32 * 32])}


def _take_four_channels(graph: onnx.ModelProto) -> None:
    """The quick kernel needs a multiple of four. The fourth has no weight."""
    name = next(node.input[3] for node in graph.graph.node if node.op_type == "QLinearConv")
    tensor = next(each for each in graph.graph.initializer if each.name == name)
    padded = np.pad(numpy_helper.to_array(tensor), [(0, 0), (0, 1), (0, 0), (0, 0)])
    tensor.CopyFrom(numpy_helper.from_array(padded, name))
