"""Quantises the tagger to int8, and writes the parts of a model file."""

from __future__ import annotations

import json
from pathlib import Path

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from .corpora import CONVENTIONS
from .crf import OUTSIDE, TAGS
from .gate import Gate
from .network import ROW_STEP, STEP, Network
from .table import Array

OUTPUTS, REACH = 32, 16


def f16_bits(values: Array) -> Array:
    return np.asarray(values, np.float16).view(np.uint16)


def _quantised(weights: Array, bias: Array, output_step: float) -> dict[str, Array]:
    """`weights` is [inputs, outputs]. Each output has its own scale."""
    scale = np.maximum(np.abs(weights).max(0) / 127, 1e-4)
    return {
        "w": np.round(weights / scale).astype(np.int8),
        "b": np.round(bias / STEP / scale).astype(np.int32),
        "s": (scale * STEP / output_step).astype(np.float32),
    }


def _head(network: Network, conventions: dict[str, float], caution: float) -> dict[str, Array]:
    head = np.vstack([network.head.weight.detach().numpy().T, network.head.bias.detach().numpy()])
    for name, share in conventions.items():
        head[:, :TAGS] += share * network.additions[:, CONVENTIONS.index(name) - 1].detach().numpy()
    head[-1, OUTSIDE] += caution
    head = np.pad(head, ((0, 0), (0, OUTPUTS - head.shape[1])))
    return _quantised(head[:-1], head[-1], 1.0)


def graph(network: Network, conventions: dict[str, float], caution: float) -> onnx.ModelProto:
    """A complete ONNX graph, of just the nodes that src/tagger/onnx/wiring.rs expects, in their order."""
    width = network.shape.width
    nodes: list[onnx.NodeProto] = []
    constants: dict[str, Array] = {
        "padding": np.zeros((REACH, width), np.int8),
        "zero": np.array(0, np.int32),
        "top": np.array(127, np.int32),
    }

    def node(operator: str, *inputs: str, **attributes: int) -> str:
        nodes.append(helper.make_node(operator, inputs, [f"v{len(nodes)}"], name=f"n{len(nodes)}", **attributes))
        return f"v{len(nodes) - 1}"

    def product(inputs: str, layer: int, values: dict[str, Array]) -> str:
        constants.update({f"{name}{layer}": value for name, value in values.items()})
        return node("Add", node("MatMulInteger", inputs, f"w{layer}"), f"b{layer}")

    states = "tokens"
    for layer, (linear, taps) in enumerate(zip(network.layers, network.shape.taps, strict=True)):
        constants |= {f"taps{layer}": np.array(taps, np.int64), f"flat{layer}": np.array([-1, len(taps) * width])}
        padded = node("Concat", "padding", states, "padding", axis=0)
        inputs = node("Reshape", node("Gather", padded, node("Add", "positions", f"taps{layer}")), f"flat{layer}")
        if layer in network.shape.echo_layers:
            inputs = node("Concat", inputs, node("Gather", padded, "echoes"), axis=1)
        weights, bias = (parameter.detach().numpy() for parameter in linear.parameters())
        sums = node("Max", product(inputs, layer, _quantised(weights.T, bias, STEP)), "zero")
        steps = node("Round", node("Mul", node("Cast", sums, to=TensorProto.FLOAT), f"s{layer}"))
        total = node("Add", node("Cast", steps, to=TensorProto.INT32), node("Cast", states, to=TensorProto.INT32))
        states = node("Cast", node("Min", total, "top"), to=TensorProto.INT8)
    last = len(network.layers)
    sums = product(states, last, _head(network, conventions, caution))
    logits = node("Mul", node("Cast", sums, to=TensorProto.FLOAT), f"s{last}")

    described = [
        helper.make_tensor_value_info("tokens", TensorProto.INT8, ["T", width]),
        helper.make_tensor_value_info("positions", TensorProto.INT64, ["T", 1], f"{REACH} + each token's index"),
        helper.make_tensor_value_info("echoes", TensorProto.INT64, ["T"], f"{REACH} + its echo's index, or 0"),
    ]
    result = helper.make_tensor_value_info(logits, TensorProto.FLOAT, ["T", OUTPUTS])
    initializers = [numpy_helper.from_array(value, name) for name, value in constants.items()]
    whole = helper.make_graph(nodes, "toposift tagger", described, [result], initializers)
    model = helper.make_model(whole, opset_imports=[helper.make_opsetid("", 13)], ir_version=7)
    onnx.checker.check_model(model)
    return model


def write_json(path: Path, value: object) -> None:
    path.write_text(json.dumps(value), encoding="utf-8")


def write_tagger(parts: Path, network: Network, gate: Gate, head: tuple[dict[str, float], float]) -> None:
    """`head` is how much of each corpus's addition joins the shared output layer, and a bias toward "no name"."""
    onnx.save(graph(network, *head), parts / "network.onnx")
    (network.rows.all() / ROW_STEP).round().clamp(-127, 127).numpy().astype(np.int8).tofile(parts / "rows.bin")
    gate.rows.tofile(parts / "gate.bin")
    meta = {
        "width": network.shape.width,
        "features": [(name, int(first)) for name, first in zip(network.layout.names, gate.firsts, strict=True)],
        "gate_threshold": gate.threshold,
        "transitions": f16_bits(network.transitions.detach().numpy()).tolist(),
    }
    write_json(parts / "tagger.json", meta)
