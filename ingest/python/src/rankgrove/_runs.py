"""The RUN of a job called NAME@RUN: a digest of the launch, and from its second turn on a number.

A launch has several turns if its ranks record under one name more than once, or if nothing tells it
from an earlier launch. The ranks of a node count turns in a file, which all recorders share:

    TMPDIR/rankgrove.runs.UID/DIGEST, with lines of TURN SLOT PROCESS STARTER LANGUAGE SOURCE
"""

from __future__ import annotations

import contextlib
import os
import socket
import stat
from typing import NamedTuple

from . import _ancestry
from ._launch import Launch, Surroundings

_DIGITS = "0123456789abcdefghjkmnpqrstvwxyz"
_LANGUAGE = "python"


class _Claim(NamedTuple):
    turn: int
    slot: int
    process: str
    starter: str
    language: str
    source: str


_own_claims: dict[str, list[_Claim]] = {}


def claim(name: str, rank: int, rank_count: int, process: str, source: str) -> str:
    """The run of one life of a rank. Its workers get the same, by its process and source."""
    surroundings = Surroundings(os.environ)
    launch = surroundings.launch()
    is_alone = rank_count == 1
    if launch.rank_count == 1 and not is_alone:
        launch = Launch(common=launch.common)
    if is_alone or launch.is_starters_own:
        starter = process if is_alone else launch.starter or process
        text, scope = _ancestry.unique_text(starter), ""
    elif launch.id:
        text, scope = launch.id, launch.starter
    else:
        # Lightning's later nodes do not know the count.
        text, scope = f"{launch.common}{rank_count or surroundings.number('WORLD_SIZE')}", ""
    key = _digest(f"{socket.gethostname()} {name} {_digest(text)} {scope}")
    claims = _own_claims.get(key, []) + ([] if is_alone else _read(key))
    ancestors = [] if is_alone else [ancestor.id for ancestor in surroundings.ancestry[1:]]
    starter = launch.starter or next(iter(ancestors), process)
    slot = rank if launch.slot is None else launch.slot
    mine = _Claim(0, slot, process, starter, _LANGUAGE, source)
    is_known = is_alone or launch.is_starters_own or bool(launch.id)
    mine = mine._replace(turn=_turn(claims, mine, ancestors, is_known))
    _own_claims.setdefault(key, []).append(mine)
    if not is_alone and mine not in claims:
        _append(key, mine)
    return _digest(text) + (f".{mine.turn}" if mine.turn > 1 else "")


def _turn(claims: list[_Claim], mine: _Claim, ancestors: list[str], is_known: bool) -> int:
    """In a known launch each rank counts for itself. Else a rank joins the node's latest turn."""
    for earlier in claims:
        if earlier.source == mine.source and earlier.slot == mine.slot:
            return earlier.turn
    counted = [one for one in claims if one.slot == mine.slot or not is_known]
    turn = max((one.turn for one in counted), default=0)
    latest = [one for one in counted if one.turn == turn]
    holders = [one for one in latest if one.slot == mine.slot]
    if any((one.process, one.language) == (mine.process, mine.language) for one in holders):
        joins = False
    elif holders:
        joins = any(one.process in (mine.process, *ancestors) for one in holders)
    else:
        ended = _ancestry.has_ended
        joins = not all(ended(one.process) and ended(one.starter) for one in latest)
    return turn if joins else turn + 1


def _digest(text: str) -> str:
    """40 bits of FNV-1a. Only ASCII counts, which every language reads alike in any locale."""
    value = 0xCBF29CE484222325
    for byte in text.encode("ascii", "ignore"):
        value = (value ^ byte) * 0x100000001B3 % 2**64
    value ^= value >> 24
    return "".join(_DIGITS[value >> shift & 31] for shift in range(0, 40, 5))


def _file(key: str) -> str:
    folder = os.path.join(os.environ.get("TMPDIR") or "/tmp", f"rankgrove.runs.{os.geteuid()}")
    with contextlib.suppress(FileExistsError):
        os.mkdir(folder, 0o700)
    status = os.lstat(folder)
    if not stat.S_ISDIR(status.st_mode) or status.st_uid != os.geteuid():
        raise PermissionError(f"{folder} is not this user's directory")
    return os.path.join(folder, key)


def _read(key: str) -> list[_Claim]:
    claims = []
    with contextlib.suppress(OSError), open(_file(key), errors="replace") as lines:
        for line in lines:
            with contextlib.suppress(ValueError, TypeError):
                turn, slot, *rest = line.split()
                claims.append(_Claim(int(turn), int(slot), *rest))
    return claims


def _append(key: str, mine: _Claim) -> None:
    # Without the file, every program of a launch takes the first turn.
    with contextlib.suppress(OSError), open(_file(key), "a") as lines:
        lines.write(" ".join(map(str, mine)) + "\n")
