from importlib.metadata import version

from fastapi import APIRouter

from ebbing_api.context import Ctx
from ebbing_api.schemas.common import Page, Paging
from ebbing_api.schemas.system import Health, MethodOut, OptionOut, PresetOut, WorkerOut
from ebbing_api.services import system
from ebbing_engine.settings import PRESETS

router = APIRouter(tags=["system"])
VERSION = version("ebbing")


@router.get("/health")
def health(context: Ctx) -> Health:
    return Health(status="ok", version=VERSION, workers=len(system.live_workers(context)))


@router.get("/workers")
def list_workers(context: Ctx, window: Paging) -> Page[WorkerOut]:
    return Page[WorkerOut].cut(system.live_workers(context), window)


@router.get("/methods")
def list_methods(window: Paging) -> Page[MethodOut]:
    return Page[MethodOut].cut(system.methods(), window)


@router.get("/settings")
def list_training_settings(window: Paging) -> Page[OptionOut]:
    return Page[OptionOut].cut(system.settings(), window)


@router.get("/presets")
def list_presets(window: Paging) -> Page[PresetOut]:
    presets = [
        PresetOut(name=name, description=description, settings=settings.model_dump())
        for name, (description, settings) in PRESETS.items()
    ]
    return Page[PresetOut].cut(presets, window)
