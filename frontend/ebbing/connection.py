"""HTTP to the service: its address, its errors and its paging."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import quote

import httpx
from pydantic import SecretStr
from pydantic_settings import BaseSettings, SettingsConfigDict

from ebbing.errors import EbbingError

Json = dict[str, Any]
PAGE_SIZE = 10_000
LOOPBACK = "localhost", "127.0.0.1", "::1"


class ClientSettings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="EBBING_", env_ignore_empty=True)

    url: str = "http://127.0.0.1:8000"
    token: SecretStr | None = None


class Items(list[Any]):
    """A list from the service. `total` is its length before any `offset` and `limit`."""

    total = 0


class Connection:
    def __init__(self, url: str | None = None, token: str | None = None) -> None:
        settings = ClientSettings()
        token = token or (settings.token and settings.token.get_secret_value()) or None
        try:
            address = httpx.URL((url or settings.url).rstrip("/").removesuffix("/api/v1"))
        except httpx.InvalidURL as error:
            raise EbbingError(f"EBBING_URL is not an address: {error}.") from None
        self.url = str(address.copy_with(userinfo=b""))
        self.http = httpx.Client(
            base_url=f"{address}/api/v1",
            headers={b"Authorization": f"Bearer {token.strip()}".encode()} if token else {},
            timeout=httpx.Timeout(600, connect=5),
            trust_env=address.host not in LOOPBACK,  # skip any proxy
            verify=address.scheme == "https",  # loading certificates is slow, and http needs none
        )

    @contextmanager
    def stream(
        self, method: str, path: str, params: Json | None = None, **body: Any
    ) -> Iterator[httpx.Response]:
        given = {key: value for key, value in (params or {}).items() if value is not None}
        try:
            with self.http.stream(method, path, params=given, **body) as response:
                if not response.is_success:
                    raise self._refusal(response)
                yield response
        except httpx.TransportError as error:
            raise EbbingError(
                f"Cannot reach Ebbing at {self.url} ({type(error).__name__}). Start it with "
                "`ebbing up`, or set EBBING_URL."
            ) from None

    def request(self, method: str, path: str, params: Json | None = None, **body: Any) -> Json:
        with self.stream(method, path, params, **body) as response:
            answer: Json = response.json() if response.read() else {}
        return answer

    def post(self, path: str, body: Json | None = None, idempotency_key: str | None = None) -> Json:
        """`body` may hold NumPy's numbers and arrays, and ranges."""
        content = json.dumps(
            body, default=lambda x: x.tolist() if hasattr(x, "tolist") else list(x)
        )
        headers = {
            "Content-Type": "application/json",
            "Idempotency-Key": quote(idempotency_key or ""),
        }
        return self.request("POST", path, content=content, headers=headers)

    def get(self, path: str, **params: Any) -> Json:
        return self.request("GET", path, params)

    def content(self, path: str, **params: Any) -> bytes:
        with self.stream("GET", path, params) as response:
            return response.read()

    def items(self, path: str, offset: int = 0, limit: int | None = None, **params: Any) -> Items:
        """Follows the pages until it has `limit` items, or all."""
        found = Items()
        while True:
            size = PAGE_SIZE if limit is None else min(limit - len(found), PAGE_SIZE)
            page = self.get(path, offset=offset + len(found), limit=size, **params)
            found += page["items"]
            found.total = page["total"]
            if len(page["items"]) < size or len(found) == limit:
                return found

    def _refusal(self, response: httpx.Response) -> EbbingError:
        response.read()
        try:
            error = response.json()["error"]
            return EbbingError(error["message"], response.status_code, error["field"])
        except (ValueError, KeyError, TypeError):
            message = f"{self.url} answered {response.status_code}, and not as Ebbing's API does."
            return EbbingError(message, response.status_code)
