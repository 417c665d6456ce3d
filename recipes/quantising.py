"""Eight-bit convolutions, which take about half the time and give the same bits wherever in an image they run."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import onnx
import onnxruntime
from onnx import TensorProto, helper, utils
from onnxruntime import quantization

Feed = dict[str, np.ndarray]


class _Feeds(quantization.CalibrationDataReader):
    def __init__(self, feeds: Iterable[Feed]) -> None:
        self._feeds = iter(feeds)

    def get_next(self) -> Feed | None:
        return next(self._feeds, None)


def quantised(graph: onnx.ModelProto, feeds: Iterable[Feed], exact: Sequence[str]) -> onnx.ModelProto:
    """`feeds` show the range of each activation. Nodes whose names start with one of `exact` stay in float32."""
    with TemporaryDirectory() as folder:
        options = onnxruntime.SessionOptions()
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
        options.optimized_model_filepath = str(path := Path(folder, "graph.onnx"))
        onnxruntime.InferenceSession(graph.SerializeToString(), options)  # It folds the constants.
        quantization.quantize_static(
            path,
            path,
            _Feeds(feeds),
            quant_format=quantization.QuantFormat.QOperator,
            op_types_to_quantize=["Conv", "Relu", "Add", "Resize"],
            nodes_to_exclude=[node.name for node in graph.graph.node if node.name.startswith(tuple(exact))],
            per_channel=True,
            reduce_range=True,  # Seven bits for the weights, because eight overflow on processors without VNNI.
            activation_type=quantization.QuantType.QUInt8,
        )
        return onnx.load(path)


def part_of(graph: onnx.ModelProto, inputs: Mapping[str, str], outputs: Mapping[str, str]) -> onnx.ModelProto:
    """The nodes between some of a graph's tensors, which get new names and the shape (1, rows, columns, channels)."""
    whole, types = onnx.ModelProto(), {}
    whole.CopyFrom(graph)
    del whole.graph.value_info[:]
    for name, tensor in (*inputs.items(), *outputs.items()):
        types[name] = TensorProto.UINT8 if tensor.endswith("_quantized") else TensorProto.FLOAT
        whole.graph.value_info.append(helper.make_tensor_value_info(tensor, types[name], [None] * 4))
    part = utils.Extractor(whole).extract_model(list(inputs.values()), list(outputs.values()))
    for name, tensor in inputs.items():
        part.graph.node.insert(0, helper.make_node("Transpose", [name], [tensor], perm=[0, 3, 1, 2]))
    for name, tensor in outputs.items():
        part.graph.node.append(helper.make_node("Transpose", [tensor], [name], perm=[0, 2, 3, 1]))
    for ends, names in ((part.graph.input, inputs), (part.graph.output, outputs)):
        del ends[:]
        ends.extend(helper.make_tensor_value_info(name, types[name], [1, None, None, None]) for name in names)
    del part.graph.value_info[:]
    return part
