"""The golden transcripts, and ways to take one apart."""

import io
import json
from pathlib import Path

from p2puno.ledger.transcript import read_records

FOLDER = Path(__file__).parents[2] / "protocol" / "transcripts"
INDEX = json.loads((FOLDER / "index.json").read_text("utf-8"))


def golden(name):
    return FOLDER / f"{name}.p2puno"


def records_of(name):
    return list(read_records(io.BytesIO(golden(name).read_bytes()).read))


def found(report):
    return [(finding.seat, finding.step, finding.reason) for finding in report.findings]


def named(report):
    return {finding.seat for finding in report.findings} - {None}
