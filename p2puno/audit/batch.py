"""Many files at once: find them in folders, and audit copies of one file only once."""

import filecmp
import os
from collections.abc import Callable, Iterable, Iterator, Sequence

from msgspec import structs

from p2puno.audit.comparison import Audited
from p2puno.audit.reading import Progress, audit_steps, file_name, shown_name
from p2puno.errors import Problem
from p2puno.table.referee import Table

SUFFIX = ".p2puno"


def find_transcripts(paths: Iterable[str], failed: Callable[[Problem], object]) -> Iterator[str]:
    """Each path that is no folder, and the transcripts at any depth in each that is."""
    for path in paths:
        if not os.path.isdir(path):
            yield path
            continue
        found = []
        for folder, _folders, names in os.walk(path, onerror=lambda e: failed(unreadable(e.filename, e))):
            found += [os.path.join(folder, name) for name in names if name.lower().endswith(SUFFIX)]
        if files := sorted(filter(os.path.isfile, found)):
            yield from files
        else:
            failed(
                Problem(
                    "There is no *.p2puno file in {folder}. Name a transcript, or a folder that holds one.",
                    folder=shown_name(path),
                )
            )


def unreadable(path: str, error: OSError) -> Problem:
    return Problem(
        "Can't read {file}: {reason}. Check its name, and that you may open it.",
        file=shown_name(path),
        reason=error.strerror or error,
    )


def audit_for_comparison(
    path: str, seen: Callable[[Table], object], progress: Progress | None, expect: Sequence[str]
) -> Audited:
    deals: list[int] = []

    def see(table: Table) -> None:
        if table.referee.game.round > len(deals):
            deals.append(table.header.height)
        seen(table)

    return Audited(path, audit_steps(path, see, progress, expect), deals)


def as_copy(path: str, earlier: Iterable[Audited]) -> Audited | None:
    """Honest players' files of a match are mostly the same byte for byte, and so are their audits."""
    for file in earlier:
        # Only a closed match: the file of another may have grown since it was audited.
        if file.report.verdict == "valid" and filecmp.cmp(file.path, path, shallow=False):
            return Audited(path, structs.replace(file.report, file=file_name(path)), file.deals)
    return None
