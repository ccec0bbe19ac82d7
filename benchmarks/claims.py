"""What the papers claim, as comparisons between rows of their tables."""

from typing import NamedTuple


class Side(NamedTuple):
    table: str
    benchmark: str
    method: str
    options: tuple = ()


class Claim(NamedTuple):
    text: str
    metric: str
    higher: Side
    lower: Side


def side(table, benchmark, method, **options):
    return Side(table, benchmark, method, tuple((f"{method}.{k}", v) for k, v in options.items()))


def against_rivals(table):
    for benchmark in ("icews-class-il", "icews-expansive"):
        for rival in ("finetune", "l2", "pnn", "cwr"):
            sides = side(table, benchmark, "ber"), side(table, benchmark, rival)
            yield Claim(f"BER has a higher MRR than `{rival}` on `{benchmark}`", "mrr", *sides)


def ablation(text, part, **other):
    where = f"ber-table4{part}", "icews-class-il", "ber"
    return Claim(text, "mrr", side(*where), side(*where, **other))


def study(partition, method, **options):
    return side("ewc-study", f"fb15k237-{partition}", method, **options)


NAIVE, EWC, REPLAY = (study("relation", method) for method in ("finetune", "ewc", "replay"))
CLAIMS = {
    "BER's Table 3, on its schedule": list(against_rivals("ber-table3")),
    "BER's Table 3, on the short schedule": list(against_rivals("ber-table3-short")),
    "BER's Table 4, on the short schedule": [
        ablation("Replay helps", "a", budget=0),
        ablation("The contrastive loss helps", "a", context_weight=0),
        ablation("Distillation helps", "a", distillation_weight=0),
        ablation("Keeping 12% beats keeping 4.5%", "b", top_n=4, budget=0.045),
        ablation("Attention beats random selection", "c", selector="random", distinct=False),
        ablation("β0 = 20 beats 5", "d", context_weight=5),
        ablation("β1 = 30 beats 5", "e", distillation_weight=5),
    ],
    "The EWC study": [
        Claim("EWC forgets less than fine-tuning", "forgetting", NAIVE, EWC),
        Claim("EWC ends with a higher MRR than fine-tuning", "mrr", EWC, NAIVE),
        Claim(
            "By relation, λ = 10 forgets less than λ = 1",
            "forgetting",
            study("relation", "ewc", strength=1),
            EWC,
        ),
        Claim("Random replay forgets more than fine-tuning", "forgetting", REPLAY, NAIVE),
        Claim("EWC forgets less than random replay", "forgetting", REPLAY, EWC),
        Claim(
            "EWC forgets less without wave replay than with it",
            "forgetting",
            study("relation", "ewc-wave"),
            EWC,
        ),
        Claim(
            "A cut by relation forgets more than a random one",
            "forgetting",
            NAIVE,
            study("random", "finetune"),
        ),
        Claim(
            "On a random cut, λ = 10 forgets more than λ = 0.1",
            "forgetting",
            study("random", "ewc"),
            study("random", "ewc", strength=0.1),
        ),
    ],
}
