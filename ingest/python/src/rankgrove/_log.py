"""The recorder's warnings. Each kind is given once, since a job has many ranks and many laps."""

import logging

_given: set[str] = set()


def warn_once(message: str, *arguments: object) -> None:
    if message not in _given:
        _given.add(message)
        logging.getLogger("rankgrove").warning("Rankgrove " + message, *arguments)
