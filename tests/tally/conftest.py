import pytest

from records.tally.readers import blocks, delimited, json_text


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
    monkeypatch.setattr(json_text, "BLOCK_BYTES", 512)
    monkeypatch.setattr(blocks, "BLOCK_ROWS", 20)
