"""The settings of the API and the workers, from EBBING_* variables."""

import re
from pathlib import Path

from platformdirs import user_data_path
from pydantic import Field, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict
from sqlalchemy import URL, make_url

URL_SECRET = re.compile(r"(?<=://)\S+(?=@)|(?<=password=)[^&\s]+")


class ServiceSettings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="EBBING_", env_ignore_empty=True)

    home: Path = user_data_path("ebbing")
    database_url: SecretStr | None = None
    broker_url: SecretStr | None = None
    store_url: SecretStr | None = None
    mirror: str | None = Field(None, repr=False)
    token: SecretStr | None = None
    allowed_hosts: str = ""  # comma-separated, besides loopback
    lease_seconds: float = Field(20, ge=1)

    @field_validator("home")
    @classmethod
    def _absolute(cls, home: Path) -> Path:
        return home.expanduser().resolve()

    @property
    def database(self) -> URL:
        if self.database_url is None:
            return URL.create("sqlite", database=str(self.home / "ebbing.sqlite"))
        return make_url(self.database_url.get_secret_value())

    @property
    def broker(self) -> str:
        if self.broker_url is None:
            return f"sqla+{URL.create('sqlite', database=str(self.home / 'broker.sqlite'))}"
        return self.broker_url.get_secret_value()

    @property
    def store(self) -> str:
        return self.store_url.get_secret_value() if self.store_url else str(self.home / "store")

    @property
    def heartbeat_seconds(self) -> float:
        return self.lease_seconds / 5

    def redact(self, text: str) -> str:
        """`text` without the token or any URL's credentials, fit for a log or an error."""
        text = URL_SECRET.sub("***", text)
        return text.replace(self.token.get_secret_value(), "***") if self.token else text


def read_settings() -> ServiceSettings:
    """The settings, or an exit that names the bad variable without quoting its value."""
    try:
        return ServiceSettings()
    except ValidationError as error:
        problem = error.errors()[0]
        raise SystemExit(f"EBBING_{str(problem['loc'][0]).upper()}: {problem['msg']}.") from None
