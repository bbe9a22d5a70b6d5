"""Which launch a process belongs to, and its rank there.

The recorders for C and Java must find the same, to the letter. ingest/launches.txt has the cases.
"""

from __future__ import annotations

import functools
import os
import re
import sys
from collections.abc import Mapping
from typing import NamedTuple

from . import _ancestry
from ._ancestry import Process


class Launch(NamedTuple):
    rank: int = 0
    rank_count: int = 0
    """0 if unknown."""
    has_rank: bool = False
    id: str = ""
    """What a launcher gives to all ranks of this launch and of no other. Empty if nothing."""
    starter: str = ""
    """The process that started the ranks of this node. Empty for the rank's own process."""
    is_starters_own: bool = False
    """Whether the starter is itself one of the ranks, and so stands for the launch."""
    common: str = ""
    """Without an id: what all ranks have in common, although the next launch may have it too."""
    slot: int | None = None
    """In place of the rank, where a restart may give this node other ranks."""


class _Launcher(NamedTuple):
    marker: str
    rank: str
    counts: tuple[str, ...]
    ids: tuple[str, ...]


_OPEN_MPI_KEY = "OMPI_MCA_orte_precondition_transports"
_OPEN_MPI = _Launcher(
    "OMPI_COMM_WORLD_RANK",
    "OMPI_COMM_WORLD_RANK",
    ("OMPI_COMM_WORLD_SIZE",),
    ("PMIX_NAMESPACE", _OPEN_MPI_KEY),
)
_HYDRA_IDS = ("I_MPI_HYDRA_UUID", "HYDRA_BSTRAP_PGID")
_HYDRA = _Launcher("MPI_LOCALRANKID", "PMI_RANK", ("PMI_SIZE",), _HYDRA_IDS)
_SLURM = _Launcher(
    "SLURM_STEP_ID", "SLURM_PROCID", ("SLURM_STEP_NUM_TASKS", "SLURM_NTASKS"), ("SLURM_STEP_ID",)
)

# Where the ancestors do not tell which launcher is the innermost, the first counts.
_LAUNCHERS = (
    _OPEN_MPI,
    _Launcher(
        "FLUX_TASK_RANK", "FLUX_TASK_RANK", ("FLUX_JOB_SIZE",), ("FLUX_JOB_ID", "FLUX_JOB_ID_PATH")
    ),
    _Launcher("PALS_RANKID", "PALS_RANKID", ("PMI_SIZE", "SLURM_STEP_NUM_TASKS"), ("PALS_APID",)),
    _HYDRA,
    _Launcher("MPI_LOCALRANKID", "PMI_ID", (), _HYDRA_IDS),
    _SLURM,
    _Launcher("PMIX_RANK", "PMIX_RANK", ("PMI_SIZE",), ("PMIX_NAMESPACE",)),
    _Launcher("PMI_RANK", "PMI_RANK", ("PMI_SIZE",), ("PMI_JOBID",)),
)
_ALLOCATION = (
    "SLURM_CLUSTER_NAME",
    "SLURM_JOB_ID",
    "SLURM_RESTART_COUNT",
    "PBS_JOBID",
    "LSB_JOBID",
    "LSB_JOBINDEX",
)
_RENDEZVOUS = ("TORCHELASTIC_RUN_ID", "MASTER_ADDR", "MASTER_PORT")
_JOB_IDS = ("FLUX_JOB_ID", "SLURM_JOB_ID", "PBS_JOBID", "LSB_JOBID")
_THIS_NODE = ("", "localhost", "127.0.0.1", "::1")


class Surroundings:
    """The environment of a process, and which of its ancestors set each variable."""

    def __init__(self, environment: Mapping[str, str]) -> None:
        self._environment = environment

    def text(self, name: str) -> str:
        return self._environment.get(name, "").strip()

    def number(self, name: str) -> int:
        """-1 if the variable holds none."""
        return int(self.text(name)) if re.fullmatch("[0-9]{1,9}", self.text(name)) else -1

    def launch(self) -> Launch:
        launchers = filter(self._is_present, _LAUNCHERS)
        launcher = min(launchers, key=lambda one: self._depth(one.marker, one.rank), default=None)
        outer = self._of_launcher(launcher) if launcher else Launch()
        depth = self._depth(launcher.marker, launcher.rank) if launcher else sys.maxsize
        # A launch of one rank says nothing about the ranks that this one starts.
        around = Launch() if outer.rank_count == 1 else outer
        if self._is_lightning(outer) and self._depth("LOCAL_RANK", "WORLD_SIZE") <= depth:
            launch = self._of_lightning(around)
        elif self._rank_overrides(outer, depth):
            launch = self._of_rank(around)
        else:
            launch = outer
        common = launch.common + self._joined(*_RENDEZVOUS, *_ALLOCATION)
        return _completed_by_library(launch._replace(common=common))

    def rank_count_for(self, rank: int) -> int:
        """For a rank that the program gives."""
        return _with_room(rank, self.launch().rank_count, self.number("WORLD_SIZE"))

    def scheduler_suffix(self) -> str:
        """Such as -4711.0: the scheduler's job and step."""
        job = next(filter(None, map(self.text, _JOB_IDS)), "")
        # Open MPI's mpirun starts the ranks of its own node outside the step of the others, and
        # each node's torchrun may have a step to itself.
        steps_differ = self.text("OMPI_COMM_WORLD_RANK") or (
            self.text("TORCHELASTIC_RUN_ID")
            and self.text("SLURM_STEP_NUM_NODES") == "1"
            and not self._are_equal("LOCAL_WORLD_SIZE", "WORLD_SIZE")
        )
        step = "" if steps_differ else self.text("SLURM_STEP_ID")
        return (job and "-" + job) + (step and "." + step)

    @functools.cached_property
    def ancestry(self) -> list[Process]:
        return _ancestry.ancestry()

    def _is_present(self, launcher: _Launcher) -> bool:
        # A batch script has no step, and an interactive shell's has a number of ten digits.
        return min(self.number(launcher.marker), self.number(launcher.rank)) >= 0

    def _of_launcher(self, launcher: _Launcher) -> Launch:
        rank = self.number(launcher.rank)
        counts = [self.number(name) for name in launcher.counts]
        if not self.text("RANK") and self.number("WORLD_SIZE") > 1:
            counts.append(self.number("WORLD_SIZE"))
        starter = self._starter(launcher.marker, launcher.rank)
        return Launch(rank, _with_room(rank, *counts), True, self._id(launcher), starter)

    def _id(self, launcher: _Launcher) -> str:
        own = self._joined(*launcher.ids)
        if launcher is _OPEN_MPI and (self.text(_OPEN_MPI_KEY) or "@" in own):
            # Version 5 names a launch after a process number; its port tells a repeat apart. The
            # allocation is left out, since ranks that were started over SSH do not know it.
            is_local = self._are_equal("OMPI_COMM_WORLD_LOCAL_SIZE", "OMPI_COMM_WORLD_SIZE")
            return own + (self._joined("PMIX_SERVER_URI2") if is_local else "")
        if launcher.marker == _HYDRA.marker and not own:
            own = self._hydra_id()
        return own and own + self._joined(*_ALLOCATION)

    def _hydra_id(self) -> str:
        """MPICH's launcher has no variable for this, but tells each node's proxy where it is."""
        for process in self.ancestry[1:]:
            options = dict(zip(process.arguments, process.arguments[1:]))
            if "--control-port" in options and "--pgid" in options:
                is_local = self._are_equal("MPI_LOCALNRANKS", "PMI_SIZE")
                proxy = _ancestry.unique_text(process.id) if is_local else ""
                return f"{options['--control-port']} {options['--pgid']} {proxy}"
        return ""

    def _rank_overrides(self, outer: Launch, outer_depth: int) -> bool:
        if self.number("RANK") < 0:
            return False
        depth = self._depth("RANK", "WORLD_SIZE", "TORCHELASTIC_RUN_ID")
        if depth != outer_depth:
            return depth < outer_depth
        is_larger = self.number("WORLD_SIZE") > max(outer.rank_count, 1)
        return is_larger or bool(self.text("TORCHELASTIC_RUN_ID"))

    def _of_rank(self, outer: Launch) -> Launch:
        rank = self.number("RANK")
        count = _with_room(rank, self.number("WORLD_SIZE"), outer.rank_count)
        if not self.text("TORCHELASTIC_RUN_ID"):
            starter = outer.starter if outer.id else self._starter("RANK", "WORLD_SIZE")
            return Launch(rank, count, True, outer.id, starter)
        launch = Launch(rank, count, True, starter=self._starter("RANK", "TORCHELASTIC_RUN_ID"))
        # The path is RANDOM/attempt_N/LOCAL_RANK/error.json, with a RANDOM for each node.
        attempt = self.text("TORCHELASTIC_ERROR_FILE").rpartition("/")[0].rpartition("/")[0]
        if "/attempt_" in attempt and self._are_equal("LOCAL_WORLD_SIZE", "WORLD_SIZE"):
            return launch._replace(id=attempt)
        # TORCHELASTIC_RESTART_COUNT is of no use: a node counts only its own failures.
        slot = self.number("LOCAL_RANK")
        return launch._replace(common=outer.id, slot=slot if slot >= 0 else None)

    def _is_lightning(self, outer: Launch) -> bool:
        return (
            min(self.number("LOCAL_RANK"), self.number("NODE_RANK")) >= 0
            and self.number("WORLD_SIZE") > outer.rank_count
            and (
                not self.text("RANK")
                or (self.text("RANK") == "0" and self._depth("WORLD_SIZE") < self._depth("RANK"))
            )
        )

    def _of_lightning(self, outer: Launch) -> Launch:
        node, count = self.number("NODE_RANK"), self.number("WORLD_SIZE")
        per_node = self.number("LOCAL_WORLD_SIZE")
        if per_node <= 0:
            # Too large a stride misnumbers the ranks, but keeps them apart.
            per_node = count // max(outer.rank_count, 1)
        rank = min(node * per_node + self.number("LOCAL_RANK"), 2**31 - 2)
        launch = Launch(rank, _with_room(rank, count), True, outer.id, outer.starter)
        if outer.id:
            return launch
        is_local = node == 0 and self.text("MASTER_ADDR") in _THIS_NODE and bool(self.ancestry)
        starter = self._starter("LOCAL_RANK", "WORLD_SIZE")
        return launch._replace(starter=starter, is_starters_own=is_local)

    def _depth(self, *names: str) -> int:
        """How far up the process is that set one of these variables; 0 for this process."""
        for depth, process in enumerate(self.ancestry):
            given = process.environment
            if given and any(given.get(name, "") != self.text(name) for name in names):
                return depth
        return len(self.ancestry)

    def _starter(self, *names: str) -> str:
        depth = min(self._depth(*names), len(self.ancestry) - 1)
        return self.ancestry[depth].id if depth > 0 else ""

    def _are_equal(self, one: str, other: str) -> bool:
        return self.number(one) == self.number(other) > 0

    def _joined(self, *names: str) -> str:
        return "".join(f"{name}={self.text(name)};" for name in names if self.text(name))


def signs_of_rank() -> object:
    """Cheap to get, and different once the program has made itself one of several ranks."""
    torch = sys.modules.get("torch.distributed")
    is_set_up = hasattr(torch, "get_world_size") and torch and torch.is_initialized()
    return (
        bool(is_set_up),
        *map(os.environ.get, ("RANK", "LOCAL_RANK", "NODE_RANK", "WORLD_SIZE")),
    )


def _with_room(rank: int, *counts: int) -> int:
    """A count that has no room for the rank belongs to some enclosing launch."""
    return next((count for count in counts if count > rank), 0)


def _completed_by_library(launch: Launch) -> Launch:
    """Where the environment has no rank count, a library that the program has set up may have."""
    if launch.rank_count > 1:
        return launch
    torch, mpi = sys.modules.get("torch.distributed"), sys.modules.get("mpi4py.MPI")
    if torch and hasattr(torch, "is_initialized") and torch.is_initialized():
        rank, count = torch.get_rank(), torch.get_world_size()
    elif mpi and launch.has_rank and mpi.Is_initialized() and not mpi.Is_finalized():
        rank, count = mpi.COMM_WORLD.Get_rank(), mpi.COMM_WORLD.Get_size()
    else:
        return launch
    if count == 1:
        return launch
    own_id = "" if launch.rank_count == 1 else launch.id
    return launch._replace(rank=rank, rank_count=count, has_rank=True, id=own_id)
