"""How well a candidate entity answers a query vector. Higher is better."""

from abc import ABC, abstractmethod
from collections.abc import Callable

import torch
from torch import Tensor
from torch.nn import functional

from ebbing_engine.kernels import products


class Similarity(ABC):
    @abstractmethod
    def paired(self, queries: Tensor, candidates: Tensor) -> Tensor:
        """[..., dim] against [..., dim], with broadcasting -> [...]."""

    @abstractmethod
    def crossed(self, queries: Tensor, candidates: Tensor) -> Tensor:
        """[queries, dim] against [candidates, dim] -> [queries, candidates]."""

    def orderer(self, candidates: Tensor, *, compiled: bool = False) -> Callable[[Tensor], Tensor]:
        """Like `crossed`, but only the order within each line has to be right."""
        return lambda queries: self.crossed(queries, candidates)


class DotProduct(Similarity):
    def paired(self, queries: Tensor, candidates: Tensor) -> Tensor:
        return (queries * candidates).sum(-1)

    def crossed(self, queries: Tensor, candidates: Tensor) -> Tensor:
        return products(queries, candidates)


class Euclidean(Similarity):
    def paired(self, queries: Tensor, candidates: Tensor) -> Tensor:
        distance: Tensor = torch.linalg.vector_norm(candidates - queries, dim=-1)
        return -distance

    def crossed(self, queries: Tensor, candidates: Tensor) -> Tensor:
        squared = queries.square().sum(1, keepdim=True) - 2 * self.orderer(candidates)(queries)
        return -squared.clamp_min(1e-12).sqrt()

    def orderer(self, candidates: Tensor, *, compiled: bool = False) -> Callable[[Tensor], Tensor]:
        # -|q - c|² / 2 = q·c - |c|² / 2 - |q|² / 2, and the last term is the same along a line.
        extended = torch.cat([candidates, -candidates.square().sum(1, keepdim=True) / 2], dim=1)
        return lambda queries: products(functional.pad(queries, (0, 1), value=1.0), extended)


class Manhattan(Similarity):
    def paired(self, queries: Tensor, candidates: Tensor) -> Tensor:
        return -(candidates - queries).abs().sum(-1)

    def crossed(self, queries: Tensor, candidates: Tensor) -> Tensor:
        return -torch.cdist(queries, candidates, p=1)

    def orderer(self, candidates: Tensor, *, compiled: bool = False) -> Callable[[Tensor], Tensor]:
        if not compiled:
            return super().orderer(candidates)
        fused = torch.compile(self._by_candidate, dynamic=False, options={"compile_threads": 1})

        def order(queries: Tensor) -> Tensor:
            for tensor in (queries, candidates):
                torch._dynamo.maybe_mark_dynamic(tensor, 0)
            return fused(queries, candidates).T.contiguous()

        return order

    def _by_candidate(self, queries: Tensor, candidates: Tensor) -> Tensor:
        """[candidates, queries]: in this order the queries stay in cache."""
        return self.paired(queries, candidates[:, None])
