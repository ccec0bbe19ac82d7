"""A rough figure for a run's peak memory, so that a hopeless one is refused before it starts."""

from ebbing_engine.parts.context import ContextOptions
from ebbing_engine.parts.memory import MemoryOptions
from ebbing_engine.recipes import Recipe

BASE_BYTES = 400 << 20  # Python and PyTorch
BYTES_PER_FACT = 300  # the benchmark, the filters and an epoch's order
TABLE_COPIES = 7  # the vectors, two moments, anchors, the best epoch, and copies being ranked
STEP_COPIES = 5  # a step's largest tensor, its gradient and their temporaries


def bytes_needed(recipe: Recipe, entities: int, relations: int, facts: int) -> int:
    settings, method = recipe.settings, recipe.method
    batch = min(settings.batch_size, facts)
    queries = batch * (2 if settings.corrupt == "both" else 1)
    if settings.loss == "margin":
        step = queries * (3 + settings.negatives) * settings.dim
    else:
        step = queries * (3 * settings.dim + min(settings.negatives, entities))
    if isinstance(method, MemoryOptions) and method.selector == "attention" and method.budget:
        step += batch**2 // 2
    if isinstance(method, ContextOptions) and method.context_weight:
        step += int(2 * batch * method.context_share * (2 * method.neighbours) ** 2)
    table = (entities + 2 * relations) * settings.dim
    return BASE_BYTES + BYTES_PER_FACT * facts + 4 * (TABLE_COPIES * table + STEP_COPIES * step)
