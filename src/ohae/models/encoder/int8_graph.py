"""Rewriting an ONNX graph's linear layers in 8-bit integers.

ONNX Runtime's own `quantize_dynamic` gives a whole batch one scale, so one text's outliers would blur another's score.
Here each token has a scale of its own, and the products run in the same kernel.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import helper, numpy_helper

# Without VNNI, pairs of products are summed in 16 bits, which larger weights would overflow.
_LARGEST_WEIGHT = 63
_LEAST_SCALE = 1e-12
_RUNTIME_OPERATORS = "com.microsoft"
_CONSTANTS: dict[str, NDArray[Any]] = {
    "int8.last_axis": np.array([-1], np.int64),
    "int8.least": np.array(_LEAST_SCALE, np.float32),
    "int8.step": np.array(1 / 127, np.float32),
    "int8.zero": np.array(128, np.uint8),
}


def quantise_graph(source: Path, target: Path) -> None:
    """The weights go beside `target`, under the same name plus `.data`."""
    model = onnx.load(source)
    graph = model.graph
    matrices = {tensor.name: tensor for tensor in graph.initializer if len(tensor.dims) == 2}
    constants, rounded_inputs = dict(_CONSTANTS), set()
    nodes: list[onnx.NodeProto] = []
    for node in graph.node:
        if node.op_type != "MatMul" or node.input[1] not in matrices:
            nodes.append(node)
            continue
        inputs, weights = node.input
        # Queries, keys and values share their inputs.
        if inputs not in rounded_inputs:
            rounded_inputs.add(inputs)
            nodes.extend(_round_tokens(inputs))
        constants[f"{weights}.int8"], constants[f"{weights}.scale"] = _round(numpy_helper.to_array(matrices[weights]))
        nodes.extend(_multiply(inputs, weights, node.output[0]))

    del graph.node[:]
    graph.node.extend(nodes)
    used = {name for node in nodes for name in node.input}
    for name in matrices.keys() - used:
        graph.initializer.remove(matrices[name])
    graph.initializer.extend(numpy_helper.from_array(values, name) for name, values in constants.items())
    model.opset_import.append(helper.make_opsetid(_RUNTIME_OPERATORS, 1))
    onnx.save(model, target, save_as_external_data=True, location=f"{target.name}.data")


def _round(weights: NDArray[Any]) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    """The integers, and each column's scale."""
    scale = (np.abs(weights).max(axis=0).clip(min=_LEAST_SCALE) / _LARGEST_WEIGHT).astype(np.float32)
    return np.round(weights / scale).astype(np.int8), scale


def _round_tokens(name: str) -> Iterator[onnx.NodeProto]:
    yield helper.make_node("Abs", [name], [f"{name}.size"])
    yield helper.make_node("ReduceMax", [f"{name}.size", "int8.last_axis"], [f"{name}.largest"])
    yield helper.make_node("Max", [f"{name}.largest", "int8.least"], [f"{name}.scale"])
    yield helper.make_node("Reciprocal", [f"{name}.scale"], [f"{name}.inverse"])
    yield helper.make_node("Mul", [name, f"{name}.inverse"], [f"{name}.unit"])
    yield helper.make_node("QuantizeLinear", [f"{name}.unit", "int8.step", "int8.zero"], [f"{name}.uint8"])


def _multiply(inputs: str, weights: str, output: str) -> Iterator[onnx.NodeProto]:
    operands = [f"{inputs}.uint8", f"{weights}.int8", "int8.step", f"{weights}.scale", "int8.zero"]
    yield helper.make_node("MatMulIntegerToFloat", operands, [f"{output}.unscaled"], domain=_RUNTIME_OPERATORS)
    yield helper.make_node("Mul", [f"{output}.unscaled", f"{inputs}.scale"], [output])
