"""A BERT encoder as an ONNX graph with 8-bit weights, built from a model's own safetensors.

Building the graph here needs no PyTorch and no third party's export of the model.
"""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import onnxruntime

RUNTIME_DOMAIN = "com.microsoft"


def open_session(graph: bytes | Path) -> onnxruntime.InferenceSession:
    """Load a graph to run on one thread for each call."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])


def encoder_graph(config: Mapping[str, Any], weights: Mapping[str, np.ndarray]) -> bytes:
    """Serialise the layers above the embedding tables. They take one text, with no padding."""
    graph = _Graph(weights, _signed_is_exact(), config.get("layer_norm_eps", 1e-12))
    x = graph.norm("embedded", "embeddings.LayerNorm")
    for index in range(config["num_hidden_layers"]):
        layer = f"encoder.layer.{index}"
        inputs = [f"{layer}.attention.self.{part}" for part in ("query", "key", "value")]
        attended = graph.node(
            "MultiHeadAttention",
            *graph.dense(x, *inputs),
            num_heads=config["num_attention_heads"],
            domain=RUNTIME_DOMAIN,
        )
        x = graph.node("Add", x, *graph.dense(attended, f"{layer}.attention.output.dense"))
        x = graph.norm(x, f"{layer}.attention.output.LayerNorm")
        wide = graph.dense(x, f"{layer}.intermediate.dense")
        active = graph.node("Gelu", *wide, domain=RUNTIME_DOMAIN)
        x = graph.node("Add", x, graph.dense_by_token(active, f"{layer}.output.dense"))
        x = graph.norm(x, f"{layer}.output.LayerNorm")
    return graph.serialise(x, config["hidden_size"])


def _signed_is_exact() -> bool:
    """Signed weights are half as fast again, but overflow on processors without VNNI."""
    width = 64
    graph = _Graph({"probe.weight": np.ones((width, width))}, signed=True)
    session = open_session(graph.serialise(graph.product("embedded", "probe"), width))
    (sums,) = session.run(None, {"embedded": np.ones((1, 8, width), np.float32)})
    return np.allclose(sums, width, rtol=0.01)


class _Graph:
    """Collects nodes and constants. Each method returns the name of its output."""

    def __init__(self, weights: Mapping[str, np.ndarray], signed: bool, epsilon: float = 0) -> None:
        self.weights = weights
        self.zero = np.array(0, np.int8) if signed else np.array(128, np.uint8)
        self.epsilon = epsilon
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        name = f"node{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [name], **attributes))
        return name

    def constant(self, values: np.ndarray) -> str:
        name = f"constant{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(values, name))
        return name

    def parameter(self, name: str) -> str:
        return self.constant(self.weights[name].astype(np.float32))

    def norm(self, x: str, name: str) -> str:
        scale, shift = self.parameter(f"{name}.weight"), self.parameter(f"{name}.bias")
        return self.node("LayerNormalization", x, scale, shift, epsilon=self.epsilon)

    def product(self, x: str, name: str, *bias: str) -> str:
        weight = self.weights[f"{name}.weight"].astype(np.float32).T
        scale = np.maximum(np.abs(weight).max(axis=0) / 127, np.float32(1e-12))
        levels = (np.round(weight / scale) + self.zero).astype(self.zero.dtype)
        constants = map(self.constant, (levels, scale, self.zero))
        return self.node("DynamicQuantizeMatMul", x, *constants, *bias, domain=RUNTIME_DOMAIN)

    def dense(self, x: str, *names: str) -> list[str]:
        return [self.product(x, name, self.parameter(f"{name}.bias")) for name in names]

    def dense_by_token(self, x: str, name: str) -> str:
        """Scale each token first: a few have activations so large that they would coarsen all."""
        peak = self.node("ReduceMax", x, axes=[-1])
        peak = self.node("Max", peak, self.constant(np.array(0.2, np.float32)))
        product = self.node("Mul", self.product(self.node("Div", x, peak), name), peak)
        return self.node("Add", product, self.parameter(f"{name}.bias"))

    def serialise(self, output: str, width: int) -> bytes:
        first, last = (
            helper.make_tensor_value_info(name, TensorProto.FLOAT, [1, "n", width])
            for name in ("embedded", output)
        )
        model = helper.make_model(
            helper.make_graph(self.nodes, "bert", [first], [last], self.constants),
            opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(RUNTIME_DOMAIN, 1)],
            ir_version=9,
        )
        return model.SerializeToString()
