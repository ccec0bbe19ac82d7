"""The methods, by name."""

from ebbing_engine.methods.base import Method
from ebbing_engine.methods.ber import Ber
from ebbing_engine.methods.finetune import Finetune
from ebbing_engine.methods.joint import Joint

METHODS: dict[str, type[Method]] = {method.name: method for method in (Finetune, Joint, Ber)}
