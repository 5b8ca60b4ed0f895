import pytest

from p2puno.audit import audit_file
from tests.crypto.stand_in import stand_in_group


@pytest.fixture
def quick_group():
    """For matches made in the test. The golden transcripts are in the real group."""
    with stand_in_group():
        yield


@pytest.fixture
def audit(tmp_path):
    """`audit(data)` is the report on a file with those bytes."""

    def run(data, **options):
        path = tmp_path / "audited.p2puno"
        path.write_bytes(data)
        return audit_file(path, **options)

    return run
