from ebbing_engine.methods.base import Method
from ebbing_engine.parts.base import Part


class Finetune(Method):
    """Trains on each new task and does nothing against forgetting."""

    name = "finetune"
    citation = "The usual baseline"

    def parts(self) -> list[Part]:
        return []
