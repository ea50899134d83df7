"""Programs as JAX lowers them: every broadcast is materialized, and loops carry their state."""

from .builder import format_tensor_type
from .network import Network, Tensor


def emit_broadcast(net: Network, x: Tensor, like: Tensor, first_loop: int = 0) -> Tensor:
    every = range(len(like.dims))
    indexing = [every[first_loop:][: len(x.dims)], every]
    return net.emit_generic([x], net.emit_empty(*like.dims), indexing)


def emit_scale(net: Network, x: Tensor, factor: float) -> Tensor:
    scalar = net.b.emit_value(f"arith.constant {factor} : f32")
    splat = Tensor(net.b.emit_fill(scalar, net.emit_empty(*x.dims).name, x.type), x.dims)
    return net.emit_binary("mulf", x, splat)


def build_training_step(layers: int, batch: int, width: int) -> str:
    """A perceptron's forward and backward passes, then an update with momentum of all its weights."""
    net = Network()
    activations = [net.add_argument(batch, width)]
    weights = [net.add_argument(width, width) for _ in range(layers)]
    for weight in weights:
        product = net.emit_product(activations[-1], weight)
        biased = net.emit_binary("addf", product, emit_broadcast(net, net.add_argument(width), product, 1))
        activations.append(net.emit_unary(biased, "%result = math.tanh %in0"))
    error = net.emit_binary("subf", activations[-1], net.add_argument(batch, width))
    gradients: list[Tensor] = []
    for weight, source, output in reversed(list(zip(weights, activations, activations[1:]))):
        error = net.emit_binary("subf", error, net.emit_binary("mulf", error, net.emit_binary("mulf", output, output)))
        gradients.insert(0, net.emit_product(net.emit_transpose(source, 1, 0), error))
        error = net.emit_product(error, net.emit_transpose(weight, 1, 0))
    momenta = [net.emit_binary("addf", emit_scale(net, net.add_argument(width, width), 0.9), g) for g in gradients]
    updated = [net.emit_binary("subf", w, emit_scale(net, m, 0.001)) for w, m in zip(weights, momenta)]
    return net.format_module(error, *updated, *momenta)


def emit_laplacian(net: Network, field: Tensor) -> Tensor:
    rows, columns = field.dims
    padded, padded_type = net.b.create_name(), format_tensor_type(rows + 2, columns + 2)
    with net.b.emit_region(
        f"{padded} = tensor.pad {field.name} low[1, 1] high[1, 1]", f" : {field.type} to {padded_type}"
    ):
        net.b.emit_label("^bb0(%row: index, %column: index):")
        net.b.emit_op(f"tensor.yield {net.zero} : f32")
    total = emit_scale(net, field, -4.0)
    for offsets in ([0, 1], [2, 1], [1, 0], [1, 2]):
        shifted = net.b.extract_slice(padded, f"{offsets} {list(field.dims)} [1, 1]", padded_type, field.type)
        total = net.emit_binary("addf", total, Tensor(shifted, field.dims))
    return total


def build_wave_stencil(steps: int, edge: int) -> str:
    """Leapfrog steps of the wave equation, in which the two carried fields rotate."""
    net = Network()
    first, second = net.add_argument(edge, edge), net.add_argument(edge, edge)
    previous, current = Tensor("%previous", first.dims), Tensor("%current", first.dims)
    types = f"{first.type}, {first.type}"
    with net.b.emit_region(
        f"%fields:2 = scf.for %step = {net.b.emit_index(0)} to {net.b.emit_index(steps)} step {net.b.emit_index(1)} "
        f"iter_args(%previous = {first.name}, %current = {second.name}) -> ({types})"
    ):
        inertia = net.emit_binary("subf", emit_scale(net, current, 2.0), previous)
        following = net.emit_binary("addf", inertia, emit_scale(net, emit_laplacian(net, current), 0.1))
        net.b.emit_op(f"scf.yield %current, {following.name} : {types}")
    return net.format_module(Tensor("%fields#0", first.dims), Tensor("%fields#1", first.dims))
