"""Two primitives for which PyTorch's usual CPU kernel is not its fastest."""

from typing import Any

import torch
from torch import Tensor

SMALL_PRODUCT = 1 << 22  # multiplications; below this, setting oneDNN up costs more than it saves
HAS_ONEDNN = (
    torch.backends.mkldnn.is_available() and "AVX" in torch.backends.cpu.get_cpu_capability()
)


def _is_plain_cpu(tensor: Tensor) -> bool:
    return tensor.is_cpu and not torch.compiler.is_compiling()


def put_rows(table: Tensor, rows: Tensor, values: Tensor) -> None:
    """table[rows] = values. NumPy copies whole rows, where PyTorch copies number by number."""
    if _is_plain_cpu(table):
        table.numpy()[rows.numpy()] = values.numpy()
    else:
        table.index_copy_(0, rows, values)


def products(left: Tensor, right: Tensor) -> Tensor:
    """left @ right.T. `@` uses MKL, which on AMD processors has under half oneDNN's speed."""
    is_large = len(left) * right.numel() > SMALL_PRODUCT
    if HAS_ONEDNN and is_large and _is_plain_cpu(left) and left.dtype == torch.float32:
        product: Tensor = _Products.apply(left, right)  # type: ignore[no-untyped-call]
        return product
    return left @ right.T


def _onednn(left: Tensor, right: Tensor) -> Tensor:
    product: Tensor = torch.ops.mkldnn._linear_pointwise(left, right, None, "none", [], "")
    return product


class _Products(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, left: Tensor, right: Tensor) -> Tensor:
        context.save_for_backward(left, right)
        return _onednn(left, right)

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, Tensor]:
        (gradient,), (left, right) = gradients, context.saved_tensors
        return _onednn(gradient, right.T), _onednn(left.T, gradient.T).T
