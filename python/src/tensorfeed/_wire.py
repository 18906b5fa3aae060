"""Records to bytes and back, in Avro's single-object framing or Confluent's."""

import io
import json
import time
from importlib import resources
from typing import Any, cast

import fastavro
from fastavro.schema import SchemaParseException, fingerprint, to_parsing_canonical_form
from fastavro.types import Schema

from ._registry import Registry

_SINGLE_OBJECT = b"\xc3\x01"
_SINGLE_OBJECT_BYTES = 10
_CONFLUENT = b"\x00"
_CONFLUENT_BYTES = 5
_MAX_MISSED = 1000
_LONGEST_MISS_SECONDS = 5
_SCHEMAS = resources.files("tensorfeed") / "schemas"


class UnreadableRecordError(Exception):
    """A record is not what its topic should hold. The next call goes on after it."""


class Codec:
    """Reads both framings, and writes Confluent's if it has a registry.

    It also reads what earlier releases wrote, with the schemas in `schemas/released`.
    """

    def __init__(self, name: str, registry: Registry | None = None) -> None:
        self._name = name
        self._registry = registry
        self._text = (_SCHEMAS / f"{name}.avsc").read_text(encoding="utf-8")
        self._schema = fastavro.parse_schema(json.loads(self._text))
        digest = fingerprint(to_parsing_canonical_form(self._schema), "CRC-64-AVRO")
        self._header = _SINGLE_OBJECT + bytes.fromhex(digest)
        self._ids: dict[str, int] = {}
        self._writers: dict[tuple[str | None, int], Schema] = {}
        self._missed: dict[tuple[str | None, int], tuple[float, float, str]] = {}
        self._released: dict[bytes, Schema] = {self._header: self._schema}

    def encode(self, topic: str, record: dict[str, Any]) -> bytes:
        out = io.BytesIO()
        if self._registry is None:
            out.write(self._header)
        else:
            if topic not in self._ids:
                self._ids[topic] = self._registry.schema_id(topic, self._text)
            out.write(_CONFLUENT + self._ids[topic].to_bytes(4, "big"))
        fastavro.schemaless_writer(out, self._schema, record)
        return out.getvalue()

    def decode(self, value: bytes, topic: str | None = None) -> dict[str, Any]:
        body = io.BytesIO(value)
        if value.startswith(_CONFLUENT) and len(value) > _CONFLUENT_BYTES:
            schema_id = int.from_bytes(body.read(_CONFLUENT_BYTES), "big")
            writer = self._writer(topic, schema_id)
        else:
            writer = self._released_writer(body.read(_SINGLE_OBJECT_BYTES))
        try:
            record = fastavro.schemaless_reader(body, writer, self._schema)
        except Exception as error:  # fastavro raises whatever the damage leads to.
            raise UnreadableRecordError(f"it is no {self._name}: {error!r}") from error
        return cast(dict[str, Any], record)

    def _released_writer(self, header: bytes) -> Schema:
        if header not in self._released:
            file = _SCHEMAS / "released" / f"{self._name}-{header[2:].hex()}.avsc"
            if not header.startswith(_SINGLE_OBJECT) or not file.is_file():
                raise UnreadableRecordError(
                    f"it is no {self._name} of this or an earlier release;"
                    f" it begins [{header.hex(' ')}]"
                )
            schema = json.loads(file.read_text(encoding="utf-8"))
            self._released[header] = fastavro.parse_schema(schema)
        return self._released[header]

    def _writer(self, topic: str | None, schema_id: int) -> Schema:
        """An id may be the next that the registry gives out, so it is trusted to stay
        unknown only for as long again as it has been."""
        key = topic, schema_id
        if key not in self._writers:
            now = time.monotonic()
            since, until, why = self._missed.get(key, (now, now, ""))
            if now < until:
                raise UnreadableRecordError(why)
            try:
                self._writers[key] = self._fetch(topic, schema_id)
            except UnreadableRecordError as error:
                if len(self._missed) >= _MAX_MISSED:
                    self._missed.clear()
                until = now + min(now - since, _LONGEST_MISS_SECONDS)
                self._missed[key] = since, until, str(error)
                raise
        return self._writers[key]

    def _fetch(self, topic: str | None, schema_id: int) -> Schema:
        if self._registry is None:
            raise UnreadableRecordError("it has a schema registry's id; give registry=")
        try:
            text = self._registry.schema(schema_id, topic)
            if text is None:
                raise UnreadableRecordError(
                    f"the registry has no schema {schema_id} that this login may read,"
                    " or lacks one that it refers to"
                )
            return fastavro.parse_schema(json.loads(text))
        except (ValueError, SchemaParseException) as error:
            raise UnreadableRecordError(
                f"schema {schema_id} is no Avro: {error}"
            ) from error
