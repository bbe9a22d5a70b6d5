"""What a process tells the processes that it starts, so that its workers count as its rank."""

from __future__ import annotations

import contextlib
import json
import os
import socket
from collections.abc import Iterator
from multiprocessing import current_process
from typing import Any, NamedTuple

from ._settings import Settings

_VARIABLE = "RANKGROVE_PARENT"
_ATTRIBUTE = "_rankgrove_parent"

_text_at_import = os.environ.get(_VARIABLE, "")


class Family(NamedTuple):
    """One life of a rank."""

    source: str
    process: str
    """The id of the rank's own process."""
    host: str
    scratch: str
    found: Settings
    """What the environment said to the rank's own process."""
    chosen: Settings | None
    """What that process records with, or None if it does not yet."""

    @staticmethod
    def found_by(source: str, process: str, found: Settings, chosen: Settings | None) -> Family:
        host, scratch = socket.gethostname(), scratch_of(source)
        return Family(source, process, host, scratch, _brief(found), chosen and _brief(chosen))

    def defaults(self, found: Settings) -> Settings:
        """The parent's choices, except where the child's environment differs from the parent's."""
        if found.rank_count == 1 or (found.rank, found.rank_count) == (self.found.rank, 0):
            # The parent may have these from a library that the child has not set up.
            found = found._replace(rank=self.found.rank, rank_count=self.found.rank_count)
        choices: dict[str, Any] = (self.chosen or self.found)._asdict()
        del choices["run"]
        unchanged = (name for name in choices if getattr(found, name) == getattr(self.found, name))
        settings = found._replace(**{name: choices[name] for name in unchanged})
        fits = settings.rank_count > settings.rank
        return settings if fits else settings._replace(rank_count=0)

    def includes(self, settings: Settings) -> bool:
        own = self.chosen or self.found
        return (
            self._shares_job(settings)
            and (settings.rank, socket.gethostname()) == (own.rank, self.host)
            and (self.chosen is not None or settings.rank_count == own.rank_count)
        )

    def run_of(self, settings: Settings) -> str:
        """The workers and the ranks that a recording process starts are in its run."""
        return self.chosen.run if self.chosen and self._shares_job(settings) else ""

    def _shares_job(self, settings: Settings) -> bool:
        own = self.chosen or self.found
        # A sampled script records even if all it does is to start the ranks.
        is_launcher = bool(own.sample) and own.rank_count == 1 < settings.rank_count
        return (
            settings.job == own.job
            and not is_launcher
            and settings.launch_id in ("", own.launch_id)
            and settings.run in ("", own.run)
        )


def new_source() -> str:
    return os.urandom(16).hex()


def scratch_of(source: str) -> str:
    # Asking tempfile would write to the disk, and raise if that is full.
    return os.path.join(os.environ.get("TMPDIR") or "/tmp", "rankgrove-" + source)


def inherited() -> Family | None:
    """The parent's family. None if there is no such parent, or one of another release."""
    return parse(getattr(current_process(), _ATTRIBUTE, _text_at_import))


def parse(text: str) -> Family | None:
    try:
        source, process, host, scratch, found, chosen = json.loads(text)
        return Family(
            source, process, host, scratch, Settings(*found), chosen and Settings(*chosen)
        )
    except (ValueError, TypeError):
        return None


def given_to(process: object) -> Family | None:
    return parse(getattr(process, _ATTRIBUTE, ""))


def adopt(family: Family) -> None:
    setattr(current_process(), _ATTRIBUTE, json.dumps(family))


def disown() -> None:
    global _text_at_import
    _text_at_import = ""


def export(family: Family | None) -> None:
    """For the programs that this process runs."""
    if family:
        os.environ[_VARIABLE] = json.dumps(family)
    else:
        os.environ.pop(_VARIABLE, None)


@contextlib.contextmanager
def passed_to(process: object, family: Family) -> Iterator[None]:
    """A spawned child imports the main module before it has the process object, and a fork server
    has the environment of an earlier time. So the family goes both ways.
    """
    setattr(process, _ATTRIBUTE, json.dumps(family))
    if _VARIABLE in os.environ:
        yield
        return
    export(family)
    try:
        yield
    finally:
        export(None)


def _brief(settings: Settings) -> Settings:
    """Only the rank's own process sends these, and they may be too long for a variable."""
    return settings._replace(parameters={}, metadata={})
