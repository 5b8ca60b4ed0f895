"""The referee over a file: offline, and without any key."""

from p2puno.audit.reading import audit_file, read_events
from p2puno.audit.results import Report

__all__ = ["Report", "audit_file", "read_events"]
