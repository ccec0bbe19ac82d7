"""PyKEEN and TorchKGE, set up to do the same work as Ebbing on the same facts."""

import logging
import warnings
from time import perf_counter

import torch
import torchkge
from pykeen.evaluation import RankBasedEvaluator
from pykeen.losses import MarginRankingLoss
from pykeen.models import ComplEx, DistMult, RotatE, TransE
from pykeen.training import SLCWATrainingLoop, TrainingCallback
from pykeen.triples import CoreTriplesFactory

logging.getLogger("pykeen").setLevel(logging.ERROR)
logging.getLogger("torch_max_mem").setLevel(logging.ERROR)
warnings.simplefilter("ignore")


class EpochClock(TrainingCallback):
    """Leaves PyKEEN's set-up out of its time."""

    started = ended = None

    def pre_batch(self, **_):
        self.started = self.started or perf_counter()

    def post_batch(self, *_, **__):
        self.ended = perf_counter()


class PyKeen:
    def __init__(self, benchmark, settings):
        self.settings = settings
        self.splits = {
            split: torch.tensor(benchmark.triples(benchmark.positions(1, split)))
            for split in ("train", "valid", "test")
        }
        self.sizes = len(benchmark.entities), len(benchmark.relations)
        common = {
            "triples_factory": self.factory(self.splits["train"]),
            "loss": MarginRankingLoss(settings.margin, reduction=settings.reduction),
            "random_seed": 0,
        }
        if settings.scorer.startswith("transe"):
            self.model = TransE(
                embedding_dim=settings.dim,
                scoring_fct_norm=1 if settings.scorer == "transe-l1" else 2,
                entity_initializer="xavier_normal",
                relation_initializer="xavier_normal",
                entity_constrainer="normalize" if settings.normalise else None,
                relation_constrainer="normalize" if settings.normalise else None,
                **common,
            )
        elif settings.scorer == "distmult":
            self.model = DistMult(embedding_dim=settings.dim, **common)
        else:
            kind = ComplEx if settings.scorer == "complex" else RotatE
            self.model = kind(embedding_dim=settings.dim // 2, **common)

    def factory(self, triples):
        return CoreTriplesFactory.create(triples, *self.sizes)

    def train(self, facts, epochs=1):
        """Facts trained a second."""
        factory = self.factory(self.splits["train"][:facts])
        loop = SLCWATrainingLoop(
            model=self.model,
            triples_factory=factory,
            optimizer=torch.optim.Adam(self.model.parameters(), self.settings.learning_rate),
            negative_sampler_kwargs={"num_negs_per_pos": self.settings.negatives},
            automatic_memory_optimization=False,
        )
        clock = EpochClock()
        loop.train(factory, epochs, self.settings.batch_size, use_tqdm=False, callbacks=clock)
        return epochs * factory.num_triples / (clock.ended - clock.started)

    def evaluate(self, facts, batch_size, split="test"):
        return RankBasedEvaluator().evaluate(
            self.model,
            self.splits[split][:facts],
            batch_size=batch_size,
            additional_filter_triples=list(self.splits.values()),
            use_tqdm=False,
        )

    def rank(self, facts, batch_size):
        """Queries ranked a second."""
        started = perf_counter()
        self.evaluate(facts, batch_size)
        return 2 * facts / (perf_counter() - started)


class TorchKge:
    """TransE only, with the training loop that its tutorial gives."""

    def __init__(self, benchmark, settings):
        self.settings = settings
        self.facts = torch.tensor(benchmark.triples(benchmark.positions(1, "train")))
        self.entities = len(benchmark.entities)
        norm = "L1" if settings.scorer == "transe-l1" else "L2"
        self.model = torchkge.TransEModel(
            settings.dim, self.entities, len(benchmark.relations), norm
        )

    def train(self, facts):
        settings, loss = self.settings, torchkge.MarginLoss(self.settings.margin)
        optimiser = torch.optim.Adam(self.model.parameters(), settings.learning_rate)
        started = perf_counter()
        for batch in self.facts[:facts].split(settings.batch_size):
            head, relation, tail = batch.T
            heads, tails = head.repeat(settings.negatives), tail.repeat(settings.negatives)
            wrong, on_head = torch.randint_like(heads, self.entities), torch.rand(len(heads)) < 0.5
            false = wrong.where(on_head, heads), tails.where(on_head, wrong)
            optimiser.zero_grad()
            loss(*self.model(head, tail, relation, *false)).backward()
            optimiser.step()
        return facts / (perf_counter() - started)
