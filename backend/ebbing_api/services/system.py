"""The engine's methods and settings, and the live workers, as the API describes them."""

from collections.abc import Mapping
from functools import cache

from ebbing_api.context import Context
from ebbing_api.schemas.system import MethodOut, OptionOut
from ebbing_db import workers
from ebbing_engine.methods import METHODS
from ebbing_engine.options import Options, allowed
from ebbing_engine.settings import PRESETS


def live_workers(context: Context) -> list[workers.LiveWorker]:
    with context.database.read() as session:
        return workers.live(session, context.settings.lease_seconds)


@cache
def methods() -> list[MethodOut]:
    return [
        MethodOut(
            name=name,
            description=kind.__doc__ or "",
            citation=kind.citation,
            options=_describe({preset: kind.for_preset(preset) for preset in PRESETS}),
        )
        for name, kind in METHODS.items()
    ]


@cache
def settings() -> list[OptionOut]:
    return _describe({name: preset.settings for name, preset in PRESETS.items()})


def _describe(by_preset: Mapping[str, Options]) -> list[OptionOut]:
    return [
        OptionOut(
            name=name,
            description=schema["description"],
            type=schema["type"],
            choices=schema.get("enum"),
            allowed=allowed(schema),
            defaults={preset: getattr(options, name) for preset, options in by_preset.items()},
        )
        for name, schema in by_preset["quick"].model_json_schema()["properties"].items()
    ]
