"""The recorder's warnings. Each kind is given once, since a job has many ranks and many laps."""

import logging

from ._threads import no_fork, stay_unlisted

_given: set[str] = set()


def warn(message: str, *arguments: object) -> None:
    with no_fork():
        logging.getLogger("rankgrove").warning("Rankgrove " + message, *arguments)
    stay_unlisted()


def warn_once(message: str, *arguments: object) -> None:
    if message not in _given:
        _given.add(message)
        warn(message, *arguments)
