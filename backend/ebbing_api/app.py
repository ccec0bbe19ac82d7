"""The FastAPI application."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version

from fastapi import FastAPI

from ebbing_api import errors
from ebbing_api.context import Context
from ebbing_api.guard import PREFIX, Guard
from ebbing_api.routes import benchmarks, datasets, experiments, explorer, runs, system
from ebbing_api.services.catalogue import install
from ebbing_db import lifecycle
from ebbing_db.migrate import migrate
from ebbing_engine.data.catalogue import DEMO


def create_app(context: Context) -> FastAPI:
    """Prepare the home, and make the application that serves it."""
    migrate(context.database)
    if context.queue.is_embedded:
        context.queue.reset()
        with context.database.write() as session:
            lifecycle.forget_jobs(session)
    install(context, DEMO)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        with context.reconciler:
            yield

    app = FastAPI(
        title="Ebbing",
        summary="Forgetting in knowledge-graph embeddings.",
        version=version("ebbing"),
        lifespan=lifespan,
        openapi_url=f"{PREFIX}/openapi.json",
        redoc_url=None,
        responses=errors.RESPONSES,
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.context = context
    for module in (system, datasets, benchmarks, experiments, runs, explorer):
        app.include_router(module.router, prefix=PREFIX)
    errors.handle(app, context.settings)
    app.add_middleware(Guard, settings=context.settings)
    return app
