import pytest

from records.tally.readers import delimited, json_stream, json_tables, parquet
from tests.tally.files import SYNTHID

# Another researcher's scores, which are not ours to distribute.
collect_ignore = [] if SYNTHID.is_dir() else ["test_outside_results.py"]


@pytest.fixture
def save(tmp_path):
    def save(name, content):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


@pytest.fixture
def small_blocks(monkeypatch):
    """Make a small file cross as many block boundaries as a huge one."""
    monkeypatch.setattr(delimited, "BLOCK_BYTES", 512)
    monkeypatch.setattr(json_stream, "BLOCK_BYTES", 512)
    monkeypatch.setattr(json_tables, "BLOCK_ROWS", 20)
    monkeypatch.setattr(parquet, "BLOCK_ROWS", 20)
