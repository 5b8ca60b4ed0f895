"""Standard output for data, and standard error for everything else."""

import io
import os
import sys
from contextlib import suppress
from typing import TextIO

_data: TextIO | None = None


def prepare_streams() -> None:
    """A console or pipe that can't show a character gets a stand-in for it, not a crash."""
    # If one of the three is closed, the next file to be opened would take its number, and its traffic.
    while (spare := os.open(os.devnull, os.O_RDWR)) <= 2:
        pass
    os.close(spare)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")


def reserve_standard_output() -> None:
    """Whatever else prints from now on, such as a user's bot, goes to standard error."""
    global _data
    _data, sys.stdout = sys.stdout, sys.stderr


def print_line(text: str) -> None:
    print(text, file=_data or sys.stdout, flush=True)


def print_json(value: object) -> None:
    print_line(json_line(value))


def json_line(value: object) -> str:
    """One line, in ASCII: any console encoding carries it, and no name in it can steer a terminal."""
    import json

    import msgspec

    return json.dumps(msgspec.to_builtins(value)).replace("\x7f", "\\u007f")


def drop_standard_output() -> None:
    """Its reader has gone. Without this, Python would complain again on the way out."""
    with suppress(OSError, ValueError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), (_data or sys.stdout).fileno())


def log_to_standard_error(timestamps: bool) -> None:
    import logging

    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(
        logging.Formatter("%(asctime)s %(message)s" if timestamps else "%(message)s", "%Y-%m-%d %H:%M:%S")
    )
    logger = logging.getLogger("p2puno")
    logger.handlers = [handler]
    logger.setLevel(logging.INFO)
