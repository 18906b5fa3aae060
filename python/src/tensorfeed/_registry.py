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
_BUSY = (408, 429, *range(500, 600))
_MAX_REFERENCES = 100
_ROOT = "the writer's schema"


class RegistryError(Exception):
    """The registry cannot be reached, or refuses. Nothing is lost by trying again."""

    def __init__(
        self, message: str, code: int | None = None, status: int | None = None
    ) -> None:
        super().__init__(message)
        self.code = code
        self.status = status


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
        self._served: dict[str | None, int] = {}
        self._authorization = None
        if login is not None:
            pair = base64.b64encode(":".join(login).encode()).decode()
            self._authorization = f"Basic {pair}"
        elif token is not None:
            self._authorization = f"Bearer {token.strip()}"

    def schema(self, schema_id: int, topic: str | None = None) -> str | None:
        """The schema with this id, with those that it refers to written into it.

        None if the registry says that it lacks one of them. Raises ValueError if they
        do not make a schema.
        """
        root = self._root(schema_id, topic)
        if root is None:
            return None
        self._served[topic] = schema_id
        texts = {_ROOT: str(root["schema"])}
        wanted = _references(root)
        try:
            for name, path in wanted:
                if len(wanted) > _MAX_REFERENCES:
                    raise ValueError(f"it has more than {_MAX_REFERENCES} references")
                answer = self._call(path, "schema")
                texts[name] = str(answer["schema"])
                wanted += [r for r in _references(answer) if r not in wanted]
        except RegistryError as error:
            if error.code in _NOT_FOUND:
                return None
            raise
        return texts[_ROOT] if len(texts) == 1 else _Referred(texts).joined()

    def schema_id(self, topic: str, schema: str) -> int:
        path = f"/subjects/{_subject(topic)}"
        path += "/versions" if self._register else ""
        body = json.dumps({"schema": schema}).encode()
        try:
            return int(self._call(path, "id", body)["id"])
        except RegistryError as error:
            if self._register or error.code not in _NOT_FOUND:
                raise
            # Apicurio compares texts, so to it other spacing makes another schema.
            latest = self._call(f"{path}/versions/latest", "id")
            if not _is_same(latest.get("schema"), schema):
                raise
            return int(latest["id"])

    def _root(self, schema_id: int, topic: str | None) -> Any:
        """The id's answer, or None if the id, and not the login, is to blame.

        Redpanda answers an unknown id with 403, a proxy may replace the body of a 404,
        and Karapace answers a missing right with "not found".
        """
        try:
            return self._by_id(schema_id, topic)
        except RegistryError as error:
            if error.status not in (403, 404):
                raise
            refusal = error
        subject = self._subject_status(topic)
        if refusal.code in _NOT_FOUND:
            if subject == 403 and not self._serves_another(topic):
                raise RegistryError(f"{refusal}; let the login read {topic}-value", 403)
            return None
        # Rights cause no bare 404, so then it is enough that this is a registry.
        if not (
            subject == 200
            or self._serves_another(topic)
            or (refusal.status == 404 and self._status("/schemas/types", "AVRO") == 200)
        ):
            raise refusal
        # The registry may have been mended between the two requests.
        try:
            return self._by_id(schema_id, topic)
        except RegistryError as error:
            if error.status != refusal.status:
                raise
            return None

    def _by_id(self, schema_id: int, topic: str | None) -> Any:
        """Confluent looks in other contexts only if it is given a subject."""
        path = f"/schemas/ids/{schema_id}"
        if topic is not None:
            try:
                return self._call(f"{path}?subject={_subject(topic)}", "schema")
            except RegistryError as error:
                if error.status is None or error.status in _BUSY:
                    raise
        return self._call(path, "schema")

    def _serves_another(self, topic: str | None) -> bool:
        try:
            served = self._served.get(topic)
            return served is not None and bool(self._by_id(served, topic))
        except RegistryError:
            return False

    def _subject_status(self, topic: str | None) -> int | None:
        if topic is None:
            return None
        return self._status(f"/subjects/{_subject(topic)}/versions/latest", "schema")

    def _status(self, path: str, wanted: str) -> int | None:
        try:
            self._call(path, wanted)
        except RegistryError as error:
            return error.status
        return 200

    def _call(self, path: str, wanted: str, body: bytes | None = None) -> Any:
        """The answer, which has the key or the item `wanted`."""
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
            message = f"{request.full_url}: error {code}"
            raise RegistryError(message, code, error.code) from None
        except (OSError, HTTPException, json.JSONDecodeError) as error:
            raise RegistryError(f"{request.full_url}: {error!r}") from error
        if not isinstance(found, dict | list) or wanted not in found:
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


def _subject(topic: str) -> str:
    return f"{quote(topic, safe='')}-value"


def _is_same(text: Any, schema: str) -> bool:
    try:
        found = to_parsing_canonical_form(json.loads(text))
    except Exception:  # fastavro raises whatever a foreign schema leads to.
        return False
    return found == to_parsing_canonical_form(json.loads(schema))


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
