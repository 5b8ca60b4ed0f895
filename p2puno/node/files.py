"""Small files that survive a power cut, that only their owner can read, and that carry a version."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec import Struct

from p2puno.errors import Problem

T = TypeVar("T", bound="Stored")

STORED_VERSION = 1


class Stored(Struct, frozen=True, kw_only=True):
    version: int = STORED_VERSION


@contextmanager
def writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Problem(
            "Can't write to {path}: {reason}. Free some space or choose another --home, then try again.",
            path=path,
            reason=error.strerror or error,
        ) from None


def make_folder(path: Path) -> None:
    if not path.is_dir():
        make_folder(path.parent)
        path.mkdir(mode=0o700, exist_ok=True)
        sync_folder(path.parent)


def sync(descriptor: int) -> None:
    """On macOS a plain fsync leaves the data in the drive's cache."""
    with suppress(ImportError, AttributeError, OSError):
        import fcntl

        fcntl.fcntl(descriptor, getattr(fcntl, "F_FULLFSYNC"))  # noqa: B009
        return
    os.fsync(descriptor)


def sync_folder(path: Path) -> None:
    # Windows can't open a folder, and some file systems can't sync one.
    with suppress(OSError):
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def replace_file(path: Path, data: bytes) -> None:
    """Afterwards the file is whole: as it was, or as given."""
    draft = path.with_name(path.name + ".new")
    with writing(path):
        make_folder(path.parent)
        with open(draft, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(data)
            file.flush()
            sync(file.fileno())
        os.replace(draft, path)
        sync_folder(path.parent)


def save(path: Path, value: Stored) -> None:
    replace_file(path, msgspec.json.format(msgspec.json.encode(value)) + b"\n")


def read_bytes(path: Path) -> bytes | None:
    try:
        return path.read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise Problem(
            "Can't read {path}: {reason}. Check its permissions.", path=path, reason=error.strerror or error
        ) from None


def load(path: Path, kind: type[T]) -> T | None:
    """None if there is no such file. One that can't be understood is never overwritten."""
    data = read_bytes(path)
    if data is None:
        return None
    data = data.removeprefix(b"\xef\xbb\xbf")
    try:
        if msgspec.json.decode(data, type=Stored).version > STORED_VERSION:
            raise Problem("{path} was written by a newer p2puno. Update p2puno.", path=path)
        return msgspec.json.decode(data, type=kind)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        raise damaged(path) from None


def damaged(path: Path) -> Problem:
    return Problem("{path} is damaged. Restore it from a backup, or move it away to start afresh.", path=path)
