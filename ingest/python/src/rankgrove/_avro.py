"""Writes Fragment.avsc and Ranges.avsc in Avro's single-object encoding."""

from __future__ import annotations

import struct
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

# The marker, then the CRC-64-AVRO fingerprint of the schema.
_FRAGMENT = bytes.fromhex("c301 20992de9176cdde7")
_RANGES = bytes.fromhex("c301 7a4f0c5e3407eef1")

_EMPTY = b"\0"
_FALSE = b"\0"
_SCALE = struct.pack("<d", 1.0)
_ARRAYS_OF_A_COLUMN = 8
_ARRAYS_BEFORE_ANNOTATIONS = 4

COMBINES = ("sum", "min", "max")


class Sender(NamedTuple):
    job: str
    rank: int
    rank_count: int
    host: str
    source: str
    thread: int


class Declaration(NamedTuple):
    name: str
    unit: str
    inclusive: bool
    combine: str


class Column(NamedTuple):
    metric: Declaration
    arrays: Sequence[Sequence[float]]
    """The schema's arrays in its order, from the values on. Those left off are empty."""


class Part(NamedTuple):
    labels: Sequence[str]
    parents: Sequence[int]
    columns: Sequence[Column]
    open_node: int
    sampled: Sequence[int] = ()
    """The positions of the nodes whose time comes from samples."""


class Heading(NamedTuple):
    """What all parts of a fragment have in common."""

    sender: Sender
    sequence: int
    start_ns: int
    end_ns: int
    parameters: Mapping[str, str]
    metadata: Mapping[str, str]
    last: bool = False


class Track(NamedTuple):
    category: str
    name: str
    starts: Sequence[int]
    ends: Sequence[int]


def fragment(heading: Heading, part: Part, index: int, count: int) -> bytes:
    sender = heading.sender
    return b"".join(
        [
            _FRAGMENT,
            _text(sender.job),
            _long(sender.rank),
            _long(sender.thread),
            _long(sender.rank_count),
            _text(sender.host),
            _text(sender.source),
            _long(heading.sequence),
            _long(index),
            _long(count),
            _FALSE,  # cumulative
            bytes([heading.last]),
            _long(heading.start_ns),
            _long(heading.end_ns),
            _long(part.open_node),
            _texts(heading.parameters if index == 0 else {}),
            _texts(heading.metadata if index == 0 else {}),
            _array(map(_column, part.columns)),
            _array(map(_text, part.labels)),
            _array(map(_long, part.parents)),
            _EMPTY * _ARRAYS_BEFORE_ANNOTATIONS,
            _array(_long(node) + _SAMPLED for node in part.sampled),
            _EMPTY,  # edges
        ]
    )


def ranges(
    sender: Sender, sequence: int, window_ns: tuple[int, int], tracks: Iterable[Track]
) -> bytes:
    return b"".join(
        [
            _RANGES,
            _text(sender.job),
            _long(sender.rank),
            _long(sender.thread),
            _text(sender.source),
            _long(sequence),
            _long(0),  # part
            _long(1),  # partCount
            _FALSE,  # cumulative
            *map(_long, window_ns),
            _array(map(_track, tracks)),
        ]
    )


def _track(track: Track) -> bytes:
    return b"".join(
        [
            _text(track.category),
            _text(""),  # stream
            _array(map(_long, track.starts)),
            _array(map(_long, track.ends)),
            _EMPTY,  # weights
            _array([_text(track.name)]),
            _EMPTY,  # nameIndexes
        ]
    )


def _column(column: Column) -> bytes:
    metric = column.metric
    return b"".join(
        [
            _text(metric.name),
            _text(metric.unit),
            _SCALE,
            bytes([metric.inclusive]),
            _FALSE,  # threadScoped
            _long(COMBINES.index(metric.combine)),
            _FALSE,  # ratio
            *map(_doubles, column.arrays),
            _EMPTY * (_ARRAYS_OF_A_COLUMN - len(column.arrays)),
        ]
    )


def _long(number: int) -> bytes:
    rest = (number << 1) ^ (number >> 63)
    out = bytearray()
    while rest > 0x7F:
        out.append(rest & 0x7F | 0x80)
        rest >>= 7
    out.append(rest)
    return bytes(out)


def _text(text: str) -> bytes:
    # A file name that is not UTF-8 reaches Python with lone surrogates.
    encoded = text.encode(errors="replace")
    return _long(len(encoded)) + encoded


def _texts(texts: Mapping[str, str]) -> bytes:
    return _array(_text(name) + _text(value) for name, value in texts.items())


def _array(items: Iterable[bytes]) -> bytes:
    encoded = list(items)
    return _block(len(encoded), b"".join(encoded))


def _doubles(numbers: Sequence[float]) -> bytes:
    return _block(len(numbers), struct.pack(f"<{len(numbers)}d", *numbers))


def _block(count: int, content: bytes) -> bytes:
    return _long(count) + content + _EMPTY if count else _EMPTY


_SAMPLED = _text("sampled") + _text("true")
