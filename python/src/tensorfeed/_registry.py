"""The three calls of a Confluent schema registry that the client needs."""

import base64
import json
import ssl
from http.client import HTTPException
from typing import Any
from urllib.error import HTTPError
from urllib.parse import quote, urlsplit
from urllib.request import Request, urlopen

_MEDIA_TYPE = "application/vnd.schemaregistry.v1+json"
_TIMEOUT_SECONDS = 10
_SCHEMA_NOT_FOUND = 40403


class RegistryError(Exception):
    """The registry cannot be reached, or refuses. Nothing is lost by trying again."""

    def __init__(self, message: str, code: int | None = None) -> None:
        super().__init__(message)
        self.code = code


class Registry:
    """With `register=False`, a producer only looks its schema up."""

    def __init__(
        self,
        url: str,
        *,
        login: tuple[str, str] | None = None,
        token: str | None = None,
        register: bool = True,
        tls: ssl.SSLContext | None = None,
    ) -> None:
        self._url = url.strip().rstrip("/")
        if urlsplit(self._url).scheme not in ("http", "https") or "@" in self._url:
            raise ValueError("give the registry as http(s)://HOST, with login= apart")
        self._register = register
        self._tls = tls
        self._authorization = None
        if login is not None:
            pair = base64.b64encode(":".join(login).encode()).decode()
            self._authorization = f"Basic {pair}"
        elif token is not None:
            self._authorization = f"Bearer {token.strip()}"

    def schema(self, schema_id: int) -> str | None:
        """The schema with this id, or None if the registry says that it has none."""
        try:
            return str(self._call(f"/schemas/ids/{schema_id}", "schema"))
        except RegistryError as error:
            if error.code == _SCHEMA_NOT_FOUND:
                return None
            raise

    def schema_id(self, topic: str, schema: str) -> int:
        path = f"/subjects/{quote(topic, safe='')}-value"
        path += "/versions" if self._register else ""
        return int(self._call(path, "id", json.dumps({"schema": schema}).encode()))

    def _call(self, path: str, wanted: str, body: bytes | None = None) -> Any:
        headers = {"Accept": _MEDIA_TYPE, "Content-Type": _MEDIA_TYPE}
        request = Request(self._url + path, body, headers)
        if self._authorization is not None:
            # Not passed on to wherever a redirect leads.
            request.add_unredirected_header("Authorization", self._authorization)
        try:
            with urlopen(request, None, _TIMEOUT_SECONDS, context=self._tls) as answer:
                return json.load(answer)[wanted]
        except HTTPError as error:
            code = _error_code(error)
            raise RegistryError(f"{request.full_url}: error {code}", code) from None
        except (OSError, HTTPException, json.JSONDecodeError, KeyError) as error:
            raise RegistryError(f"{request.full_url}: {error!r}") from error


def _error_code(error: HTTPError) -> int:
    with error:
        try:
            return int(json.load(error)["error_code"])
        except (OSError, ValueError, KeyError, TypeError):
            return error.code
