import torch
from torch import Tensor

from ebbing_engine.arrays import Ids
from ebbing_engine.methods.base import Method
from ebbing_engine.parts.base import Lesson, Part
from ebbing_engine.parts.memory import Memory, MemoryOptions
from ebbing_engine.training.losses import fact_loss
from ebbing_engine.training.terms import Block, Draw, Inputs, Term


def project(gradient: Tensor, reference: Tensor) -> Tensor:
    """Remove from `gradient` whatever goes against `reference`."""
    flat = reference.flatten()
    conflict = torch.dot(gradient.flatten(), flat).clamp_max(0)
    return torch.addcmul(gradient, reference, conflict / flat.dot(flat).clamp_min(1e-30), value=-1)


class Projection(Term):
    name = "memory"

    def __init__(self, lesson: Lesson, memory: Ids) -> None:
        self.memory, self.rng = memory, lesson.rng("memory batches")
        self.loss = fact_loss(lesson.model, lesson.settings, memory, self.rng)

    def draw(self, batches: Ids) -> Draw:
        steps, facts, _ = batches.shape
        return self.loss.draw(self.rng.choice(self.memory, (steps, -(-facts // 2))))

    def apply(self, block: Block, inputs: Inputs, gradient: Tensor) -> tuple[Tensor, Tensor]:
        reference, value = self.loss.differentiate(block.vectors, inputs)
        return project(gradient, reference), value


class Constraint(Memory):
    def terms(self, lesson: Lesson) -> list[Term]:
        return [Projection(lesson, self.facts)] if len(self.facts) else []


class Agem(Method, MemoryOptions):
    """Turns each gradient so that it does not raise the loss on a batch of stored facts."""

    name = "agem"
    citation = "Chaudhry et al. 2019"

    def parts(self) -> list[Part]:
        return [Constraint(self)]
