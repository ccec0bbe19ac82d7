"""Who gets in, and with how much."""

from hmac import compare_digest

from fastapi import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ebbing_api.errors import ApiError, error_response
from ebbing_db.settings import ServiceSettings
from ebbing_engine.data.limits import UPLOAD_BYTES

PREFIX = "/api/v1"
LOOPBACK = {"localhost", "127.0.0.1", "::1"}
OPEN_PATHS = {f"{PREFIX}/health", f"{PREFIX}/openapi.json", "/docs"}
BODY_BYTES = 1 << 20


class Guard:
    """Without the Host and Origin checks, any web page could use a service on loopback."""

    def __init__(self, app: ASGIApp, settings: ServiceSettings) -> None:
        self.app, self.token = app, settings.token
        self.hosts = LOOPBACK | set(settings.allowed_hosts.lower().replace(",", " ").split())

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        request = Request(scope)
        limit = UPLOAD_BYTES if scope["path"].startswith(f"{PREFIX}/datasets") else BODY_BYTES
        too_large = ApiError(413, f"The request is larger than the limit of {limit >> 20:,} MiB.")
        refusal = self._refusal(request)
        if not refusal and int(request.headers.get("content-length", 0)) > limit:
            refusal = too_large
        if refusal:
            return await error_response(refusal.status_code, refusal.detail)(scope, receive, send)
        received = 0

        async def counted() -> Message:  # a chunked body declares no length
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > limit:
                raise too_large
            return message

        return await self.app(scope, counted, send)

    def _refusal(self, request: Request) -> ApiError | None:
        host = request.headers.get("host", "").lower()
        name = (host if host.endswith("]") else host.rsplit(":", 1)[0]).strip("[]")
        if name not in self.hosts and "*" not in self.hosts:
            return ApiError(
                400, f"The host {name!r} is not allowed. Add it to EBBING_ALLOWED_HOSTS."
            )
        origin = request.headers.get("origin")
        if origin and request.method not in ("GET", "HEAD") and origin.partition("://")[2] != host:
            return ApiError(403, "Pages from other origins may not change anything here.")
        if self.token and request.scope["path"] not in OPEN_PATHS:
            expected = f"Bearer {self.token.get_secret_value()}".encode()
            if not compare_digest(
                request.headers.get("authorization", "").encode("latin-1"), expected
            ):
                return ApiError(401, "The token is missing or wrong. Set EBBING_TOKEN.")
        return None
