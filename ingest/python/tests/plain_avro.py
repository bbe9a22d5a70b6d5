"""Reads records by walking the .avsc files, and so shares nothing with the package's encoder."""

import io
import json
import struct
from pathlib import Path

SCHEMAS = Path(__file__).resolve().parents[3] / "schemas/src/main/resources/io/rankgrove/schemas"
EMPTY_FINGERPRINT = 0xC15D213AA4D7A795


def canonical(schema, named):
    """Avro's parsing canonical form. `named` collects the named types."""
    if isinstance(schema, str):
        return "io.rankgrove." + schema if schema in named else schema
    form = {}
    if "name" in schema:
        named[schema["name"]] = schema
        form["name"] = "io.rankgrove." + schema["name"]
    form["type"] = schema["type"]
    if "fields" in schema:
        form["fields"] = [
            {"name": field["name"], "type": canonical(field["type"], named)}
            for field in schema["fields"]
        ]
    if "symbols" in schema:
        form["symbols"] = schema["symbols"]
    for key in {"items", "values"} & schema.keys():
        form[key] = canonical(schema[key], named)
    return form


def header_of(schema, named):
    fingerprint = EMPTY_FINGERPRINT
    for byte in json.dumps(canonical(schema, named), separators=(",", ":")).encode():
        fingerprint ^= byte
        for _ in range(8):
            fingerprint = (fingerprint >> 1) ^ (EMPTY_FINGERPRINT if fingerprint & 1 else 0)
    return b"\xc3\x01" + fingerprint.to_bytes(8, "little")


NAMED = {}
BY_HEADER = {
    header_of(schema, NAMED): schema
    for schema in (
        json.loads((SCHEMAS / f"{name}.avsc").read_bytes()) for name in ("Fragment", "Ranges")
    )
}


def read(stream, schema):
    if schema in ("int", "long"):
        number = shift = 0
        while True:
            (byte,) = stream.read(1)
            number |= (byte & 0x7F) << shift
            shift += 7
            if byte < 0x80:
                return (number >> 1) ^ -(number & 1)
    if schema == "boolean":
        return {b"\0": False, b"\1": True}[stream.read(1)]
    if schema == "double":
        return struct.unpack("<d", stream.read(8))[0]
    if schema == "string":
        return stream.read(read(stream, "long")).decode()
    if isinstance(schema, str):
        return read(stream, NAMED[schema])
    if schema["type"] == "record":
        return {field["name"]: read(stream, field["type"]) for field in schema["fields"]}
    if schema["type"] == "enum":
        return schema["symbols"][read(stream, "int")]
    is_map, items = schema["type"] == "map", []
    while count := read(stream, "long"):
        for _ in range(count):
            key = read(stream, "string") if is_map else None
            items.append((key, read(stream, schema["values" if is_map else "items"])))
    return dict(items) if is_map else [item for _, item in items]


def decode(content):
    """The records that stand one after another in the bytes, each with its `size`."""
    stream, records = io.BytesIO(content), []
    while header := stream.read(10):
        start = stream.tell() - len(header)
        records.append(read(stream, BY_HEADER[header]) | {"size": stream.tell() - start})
    return records
