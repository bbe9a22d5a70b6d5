"""A recorder's settings, and what the environment says about them."""

from __future__ import annotations

import math
import os
import re
import sys
from collections.abc import Mapping
from typing import NamedTuple
from urllib.parse import unquote

from ._launch import Surroundings
from ._log import warn_once

_MAX_JOB_LENGTH = 200
_MAX_RUN_LENGTH = 64

# Leaves room for any run that a recorder makes up, so that all runs have one name.
_MAX_NAME_LENGTH = 180

_MAX_NOTES_BYTES = 64 * 1024
_MAX_SECONDS = 365 * 86_400
_MAX_RATE = 1000

_default_name = ""


class Settings(NamedTuple):
    job: str
    """NAME, unless the user gave NAME@RUN."""
    rank: int
    rank_count: int
    server: str
    spool: str
    interval: float
    close_timeout: float | None
    parameters: dict[str, str]
    metadata: dict[str, str]
    ranges: list[str]
    run: str
    """Empty until it is given or claimed."""
    launch_id: str
    sample: float
    """Samples a second, or 0."""

    @staticmethod
    def find(environment: Mapping[str, str]) -> Settings:
        """What the environment says. A value that makes no sense is a warning, never an error."""
        surroundings = Surroundings(environment)
        launch, first = surroundings.launch(), surroundings.text
        default_name = _default_name or name_of(_program(), environment)
        return Settings(
            job=_job_name(first("RANKGROVE_JOB") or default_name),
            rank=launch.rank,
            rank_count=launch.rank_count if launch.has_rank else 1,
            server=first("RANKGROVE_SERVER"),
            spool=first("RANKGROVE_SPOOL"),
            interval=_interval(first("RANKGROVE_INTERVAL") or "1"),
            close_timeout=None,
            parameters=_parameters(first("RANKGROVE_PARAMS")),
            metadata=_metadata(first("RANKGROVE_METADATA")),
            ranges=split_list(first("RANKGROVE_RANGES")),
            run=_run_name(first("RANKGROVE_RUN")),
            launch_id="" if launch.rank_count == 1 else launch.id,
            sample=_sample(first("RANKGROVE_SAMPLE") or "0"),
        )

    def full_job(self) -> str:
        if "@" in self.job:
            return self.job
        room = min(_MAX_NAME_LENGTH, _MAX_JOB_LENGTH - 1 - len(self.run.encode("utf-16-le")) // 2)
        return f"{cut(self.job, room)}@{self.run}"

    def check(self) -> None:
        if self.job != _job_name(self.job):
            raise ValueError(
                f"the job name {self.job!r} is not allowed; use 1 to {_MAX_JOB_LENGTH} characters"
                " without slashes, control characters or blanks at the ends"
            )
        if not (0 <= self.rank < (self.rank_count or 2**31) <= 2**31):
            raise ValueError(
                f"rank {self.rank} of {self.rank_count} is impossible; ranks count from 0"
            )
        for name, seconds in (("interval", self.interval), ("close_timeout", self.close_timeout)):
            if seconds is not None and not 0 < seconds <= _MAX_SECONDS:
                raise ValueError(f"{name} must be a positive number of seconds, not {seconds}")
        if self.sample and not 1 <= self.sample <= _MAX_RATE:
            raise ValueError(
                f"sample must be 0, or from 1 to {_MAX_RATE} samples a second, not {self.sample}"
            )
        size = _size(self.parameters) + _size(self.metadata)
        if size > _MAX_NOTES_BYTES:
            raise ValueError(
                f"parameters and metadata take {size:,} bytes, past the limit of"
                f" {_MAX_NOTES_BYTES:,}; give less of them"
            )


def name_of(program: str, environment: Mapping[str, str]) -> str:
    return (program + Surroundings(environment).scheduler_suffix()).replace("@", "_")


def fix_default_name(name: str) -> None:
    """Before a program runs, sys.argv does not have its name yet."""
    global _default_name
    _default_name = name


def split_list(text: str) -> list[str]:
    return [item.strip() for item in text.split(",") if item.strip()]


def cut(text: str, length: int) -> str:
    """Lengths are in UTF-16 units, as the server and the other clients count them."""
    return text[:length].encode("utf-16-le", "replace")[: 2 * length].decode("utf-16-le", "ignore")


def _program() -> str:
    script = sys.argv[0] if sys.argv else ""
    folder, file = os.path.split(script)
    name = os.path.basename(folder) if file == "__main__.py" else file.removesuffix(".py")
    return "python" if not name or name.startswith("-") else name


def _job_name(text: str) -> str:
    name = re.sub(r"[/\\\x00-\x1f\x7f-\x9f]", "_", text.strip())
    name = cut(name, _MAX_JOB_LENGTH).strip()
    return name if name.strip(".") else "job"


def _run_name(text: str) -> str:
    run = cut(re.sub(r"[@*?#/\\\x00-\x20\x7f-\x9f]", "_", text), _MAX_RUN_LENGTH)
    return "prev_" if run == "prev" else run


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return math.nan


def _sample(text: str) -> float:
    rate = _number(text)
    if rate == 0 or 1 <= rate <= _MAX_RATE:
        return rate
    warn_once("ignores RANKGROVE_SAMPLE=%r; give samples a second, from 1 to %d", text, _MAX_RATE)
    return 0.0


def _interval(text: str) -> float:
    seconds = _number(text)
    if 0.001 <= seconds <= 86_400:
        return seconds
    warn_once("ignores RANKGROVE_INTERVAL=%r; give seconds from 0.001 to 86400", text)
    return 1.0


def _parameters(text: str) -> dict[str, str]:
    parameters = {}
    for item in split_list(text):
        name, sign, value = item.partition("=")
        if name and sign:
            parameters[name.strip()] = value.strip()
        else:
            warn_once("ignores %r in RANKGROVE_PARAMS; write it like n=20,mesh=fine", item)
    if _size(parameters) > _MAX_NOTES_BYTES:
        warn_once("ignores RANKGROVE_PARAMS, which is longer than %d bytes", _MAX_NOTES_BYTES)
        return {}
    return parameters


def _metadata(text: str) -> dict[str, str]:
    metadata = {}
    for item in split_list(text):
        name, sign, value = item.partition("=")
        if name and sign:
            metadata[unquote(name.strip())] = unquote(value.strip())
        else:
            warn_once("ignores %r in RANKGROVE_METADATA; write it like site=lab,note=a%%20b", item)
    if _size(metadata) > _MAX_NOTES_BYTES // 2:
        warn_once(
            "ignores RANKGROVE_METADATA, which is longer than %d bytes", _MAX_NOTES_BYTES // 2
        )
        return {}
    return metadata


def _size(texts: Mapping[str, str]) -> int:
    return sum(len(ascii(item)) for item in texts.items())
