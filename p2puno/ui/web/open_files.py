"""The operating system's limit on open files, which connections share with a match's own files."""

import sys
from contextlib import suppress


def allow_open_files(wanted: int) -> int:
    """Raise this process's limit towards `wanted`. Returns how many of them it may have."""
    if sys.platform == "win32":  # sockets count towards no such limit there
        return wanted
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft == resource.RLIM_INFINITY or soft >= wanted:
        return wanted
    allowed = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
    with suppress(ValueError, OSError):  # macOS has a ceiling that the hard limit doesn't show
        resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, hard))
        return allowed
    return soft
