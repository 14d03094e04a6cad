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
    graph = _Graph({}, signed=True)
    session = open_session(
        graph.serialise(graph.product("embedded", np.ones((width, width))), width)
    )
    (sums,) = session.run(None, {"embedded": np.ones((1, 8, width), np.float32)})
    return np.allclose(sums, width, rtol=0.01)


class _Graph:
    """Collects nodes and constants. Each method returns the name of its output."""

    def __init__(self, weights: Mapping[str, np.ndarray], signed: bool, epsilon: float = 0) -> None:
        self.weights = weights
        self.zero = np.array(0, np.int8) if signed else np.array(128, np.uint8)
        self.epsilon = epsilon
        self.widths: dict[str, np.ndarray] = {}  # how far each channel of a norm's output reaches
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
        return self.constant(self.weights[name])

    def norm(self, x: str, name: str) -> str:
        scale, shift = self.parameter(f"{name}.weight"), self.parameter(f"{name}.bias")
        x = self.node("LayerNormalization", x, scale, shift, epsilon=self.epsilon)
        self.widths[x] = 3 * abs(self.weights[f"{name}.weight"]) + abs(self.weights[f"{name}.bias"])
        return x

    def product(self, x: str, weight: np.ndarray, *bias: str) -> str:
        scale = np.maximum(np.abs(weight).max(axis=1) / 127, 1e-12).astype(np.float32)
        levels = (np.round(weight.T / scale) + self.zero).astype(self.zero.dtype)
        constants = map(self.constant, (levels, scale, self.zero))
        return self.node("DynamicQuantizeMatMul", x, *constants, *bias, domain=RUNTIME_DOMAIN)

    def dense(self, x: str, *names: str) -> list[str]:
        """Layers on one input. A norm leaves a few channels far wider than the rest, which would
        coarsen all of them, so most of that width is moved into the weights (as in SmoothQuant).
        """
        weights = [self.weights[f"{name}.weight"] for name in names]
        if x in self.widths:
            largest = np.abs(np.vstack(weights)).max(axis=0)
            factor = (self.widths[x] + 1e-6) ** 0.8 / (largest + 1e-6) ** 0.2
            x = self.node("Mul", x, self.constant(1 / factor))
            weights = [weight * factor for weight in weights]
        biases = (self.parameter(f"{name}.bias") for name in names)
        return [self.product(x, w, bias) for w, bias in zip(weights, biases, strict=True)]

    def dense_by_token(self, x: str, name: str) -> str:
        """Scale each token first: a few have activations so large that they would coarsen all."""
        peak = self.node("ReduceMax", x, axes=[-1])
        peak = self.node("Max", peak, self.constant(np.array(0.2, np.float32)))
        product = self.product(self.node("Div", x, peak), self.weights[f"{name}.weight"])
        return self.node("Add", self.node("Mul", product, peak), self.parameter(f"{name}.bias"))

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
