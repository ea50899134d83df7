"""Networks in linalg, written as exporters write them: weights are arguments, and each op has a new destination."""

import math
from collections.abc import Callable

from .builder import repeat_text, format_tensor_type
from .jax_models import build_training_step, build_wave_stencil
from .network import Network, Tensor


def build_normalization(net: Network, x: Tensor) -> Tensor:
    lengths = net.emit_unary(net.emit_row_sums(net.emit_binary("mulf", x, x)), "%result = math.sqrt %in0")
    return net.emit_binary("mulf", net.emit_binary("divf", x, lengths), net.add_argument(x.dims[-1]), 1)


def split_heads(net: Network, x: Tensor, heads: int) -> Tensor:
    dims = (x.dims[0], heads, x.dims[1] // heads)
    op = f"tensor.expand_shape {x.name} [[0], [1, 2]] output_shape {list(dims)}"
    op += f" : {x.type} into {format_tensor_type(*dims)}"
    return net.emit_transpose(Tensor(net.b.emit_value(op), dims), 1, 0, 2)


def build_rotary_embedding(net: Network, x: Tensor, angles: Tensor) -> Tensor:
    """A rotary embedding: the halves of each head are swapped."""
    dims = (*x.dims[:-1], x.dims[-1] // 2)
    half = format_tensor_type(*dims)
    low, high = (
        net.b.extract_slice(x.name, f"[0, 0, {at}] {list(dims)} [1, 1, 1]", x.type, half) for at in (0, dims[-1])
    )
    negated = net.emit_unary(Tensor(high, dims), "%result = arith.negf %in0")
    swapped = net.b.emit_value(f"tensor.concat dim(2) {negated.name}, {low} : ({repeat_text(half, 2)}) -> {x.type}")
    return net.emit_binary("addf", x, net.emit_binary("mulf", Tensor(swapped, x.dims), angles, 1))


def build_attention(net: Network, x: Tensor, heads: int, angles: Tensor) -> Tensor:
    query, key, value = (split_heads(net, net.emit_linear(x, x.dims[1]), heads) for _ in range(3))
    scores = net.emit_product(
        build_rotary_embedding(net, query, angles),
        net.emit_transpose(build_rotary_embedding(net, key, angles), 0, 2, 1),
    )
    weights = net.emit_unary(scores, "%result = math.exp %in0")
    mixed = net.emit_transpose(
        net.emit_product(net.emit_binary("divf", weights, net.emit_row_sums(weights)), value), 1, 0, 2
    )
    joined = net.b.emit_value(f"tensor.collapse_shape {mixed.name} [[0], [1, 2]] : {mixed.type} into {x.type}")
    return net.emit_linear(Tensor(joined, x.dims), x.dims[1])


def build_transformer(layers: int, tokens: int, width: int) -> str:
    net, heads = Network(), math.isqrt(width) // 2
    x, angles = net.add_argument(tokens, width), net.add_argument(tokens, width // heads)
    for _ in range(layers):
        x = net.emit_binary("addf", x, build_attention(net, build_normalization(net, x), heads, angles))
        normal = build_normalization(net, x)
        gated = net.emit_binary(
            "mulf", net.emit_relu(net.emit_linear(normal, 3 * width)), net.emit_linear(normal, 3 * width)
        )
        x = net.emit_binary("addf", x, net.emit_linear(gated, width))
    return net.format_module(x)


def build_convolution(net: Network, x: Tensor) -> Tensor:
    """A padded 3x3 convolution, with a scale and a bias for each channel."""
    batch, channels, height, width = x.dims
    padded = Tensor(net.b.create_name(), (batch, channels, height + 2, width + 2))
    with net.b.emit_region(
        f"{padded.name} = tensor.pad {x.name} low[0, 0, 1, 1] high[0, 0, 1, 1]", f" : {x.type} to {padded.type}"
    ):
        net.b.emit_label("^bb0(%n: index, %c: index, %h: index, %w: index):")
        net.b.emit_op(f"tensor.yield {net.zero} : f32")
    x = net.emit_named_op(
        "conv_2d_nchw_fchw", [padded, net.add_argument(channels, channels, 3, 3)], net.emit_zeros(*x.dims)
    )
    return net.emit_binary(
        "addf", net.emit_binary("mulf", x, net.add_argument(channels), 1), net.add_argument(channels), 1
    )


def build_residual_network(blocks: int, edge: int, channels: int) -> str:
    net = Network()
    x = net.add_argument(1, channels, edge, edge)
    for _ in range(blocks):
        x = net.emit_relu(net.emit_binary("addf", x, build_convolution(net, net.emit_relu(build_convolution(net, x)))))
    return net.format_module(x)


MODELS: dict[str, Callable[[], str]] = {
    "transformer_small": lambda: build_transformer(layers=2, tokens=32, width=256),
    "transformer_large": lambda: build_transformer(layers=64, tokens=128, width=4096),
    "convolution_small": lambda: build_residual_network(blocks=4, edge=32, channels=16),
    "convolution_large": lambda: build_residual_network(blocks=150, edge=28, channels=256),
    "training_step": lambda: build_training_step(layers=6, batch=64, width=128),
    "wave_stencil": lambda: build_wave_stencil(steps=50, edge=256),
}
