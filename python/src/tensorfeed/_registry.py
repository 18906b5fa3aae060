"""The calls of a Confluent schema registry that the client needs."""

import base64
import json
import ssl
from http.client import HTTPException
from typing import Any
from urllib.error import HTTPError
from urllib.parse import quote, urlsplit
from urllib.request import Request, urlopen

from fastavro.repository import AbstractSchemaRepository
from fastavro.schema import load_schema, to_parsing_canonical_form

_MEDIA_TYPE = "application/vnd.schemaregistry.v1+json"
_TIMEOUT_SECONDS = 10
# The registry's codes for an unknown subject, version and schema.
_NOT_FOUND = (40401, 40402, 40403)
_MAX_REFERENCES = 100
_ROOT = "the writer's schema"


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
        """The schema with this id, with those that it refers to written into it.

        None if the registry says that it lacks one of them. Raises ValueError if they
        do not make a schema.
        """
        texts: dict[str, str] = {}
        wanted = [(_ROOT, f"/schemas/ids/{schema_id}")]
        try:
            for name, path in wanted:
                answer = self._call(path, "schema")
                texts[name] = str(answer["schema"])
                wanted += [r for r in _references(answer) if r not in wanted]
                if len(wanted) > _MAX_REFERENCES + 1:
                    raise ValueError(f"it has more than {_MAX_REFERENCES} references")
        except RegistryError as error:
            if error.code in _NOT_FOUND:
                return None
            raise
        return texts[_ROOT] if len(texts) == 1 else _Referred(texts).joined()

    def schema_id(self, topic: str, schema: str) -> int:
        path = f"/subjects/{quote(topic, safe='')}-value"
        path += "/versions" if self._register else ""
        body = json.dumps({"schema": schema}).encode()
        return int(self._call(path, "id", body)["id"])

    def _call(self, path: str, wanted: str, body: bytes | None = None) -> Any:
        """The answer, which has the key `wanted`."""
        headers = {"Accept": _MEDIA_TYPE, "Content-Type": _MEDIA_TYPE}
        request = Request(self._url + path, body, headers)
        if self._authorization is not None:
            # Not passed on to wherever a redirect leads.
            request.add_unredirected_header("Authorization", self._authorization)
        try:
            with urlopen(request, None, _TIMEOUT_SECONDS, context=self._tls) as answer:
                found = json.load(answer)
        except HTTPError as error:
            code = _error_code(error)
            raise RegistryError(f"{request.full_url}: error {code}", code) from None
        except (OSError, HTTPException, json.JSONDecodeError) as error:
            raise RegistryError(f"{request.full_url}: {error!r}") from error
        if not isinstance(found, dict) or wanted not in found:
            raise RegistryError(f"{request.full_url}: the answer has no {wanted!r}")
        return found


class _Referred(AbstractSchemaRepository):
    """The text of a schema and of those that it refers to, by their Avro names."""

    def __init__(self, texts: dict[str, str]) -> None:
        self._texts = texts

    def load(self, name: str) -> Any:
        return json.loads(self._texts[name])

    def joined(self) -> str:
        try:
            return to_parsing_canonical_form(load_schema(_ROOT, repo=self))
        except (KeyError, RecursionError) as error:
            raise ValueError(f"its references do not resolve: {error!r}") from error


def _references(answer: dict[str, Any]) -> list[tuple[str, str]]:
    """Each one's name, and its path in the registry."""
    return [
        (r["name"], f"/subjects/{quote(r['subject'], safe='')}/versions/{r['version']}")
        for r in answer.get("references") or ()
    ]


def _error_code(error: HTTPError) -> int:
    with error:
        try:
            return int(json.load(error)["error_code"])
        except (OSError, ValueError, KeyError, TypeError):
            return error.code
