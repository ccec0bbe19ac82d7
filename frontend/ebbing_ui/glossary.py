"""What each figure means, shown on hover."""

TITLES = {
    "mrr": "MRR",
    "hits1": "Hits@1",
    "hits3": "Hits@3",
    "hits10": "Hits@10",
    "mean_rank": "Mean rank",
}
HELP = {
    "mrr": "Mean reciprocal rank of the right answer after the last task, averaged over tasks. "
    "1 is perfect.",
    "hits10": "How often the right answer is among the first ten.",
    "metric": "MRR: the mean of 1 / rank. Hits@k: how often the right answer is among the first k.",
    "novel": "On test facts whose triple is in no training split or background graph. This "
    "measures prediction; the rest can be memory.",
    "forgetting": "Mean over j < T of M[j][j] − M[T][j], where M[i][j] is the metric on task j "
    "after training task i.",
    "protocol": "**default**: rank among all entities so far, without the other true answers.\n\n"
    "**lkge**: rank each task against tasks up to its own only, and weight tasks by size.\n\n"
    "**raw**: as default, with the other true answers left in.",
    "side": "Each fact asks two queries: its tail, and its head.",
    "gap": "The difference from `joint` at the same settings, which trains on everything so far.",
    "noise": "A two-sided paired t-test over seeds, against the best group other than `joint`. "
    "It is not corrected for multiple comparisons.",
    "stored": "Training facts that the method holds after the last task.",
    "seconds": "Time spent in epochs, without evaluating or compiling.",
    "drift": "Drift: old vectors moved. Crowding: new entities outrank old answers. Crowding is "
    "net of the larger filter, so it can be negative.",
    "seen": "The share of test facts whose triple is already in training.",
    "score": "Attention selector: the mean attention that the fact received from others of its "
    "relation, where 1 is average. Frequent: its copies. Others: a random draw.",
    "share": "The share of epochs in which it was among the most attended of its batch.",
}
