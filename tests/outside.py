"""Other people's test data, which may lie beside the checkout but is never copied into it."""

from pathlib import Path

import pytest

OUTSIDE = Path(__file__).resolve().parents[2] / "shared" / "outside"
ABSENT = "Other people's data is absent"


def needs(folder):
    """Mark a test to be skipped without this folder. It is the one skip that CI allows."""
    return pytest.mark.skipif(not folder.is_dir(), reason=f"{ABSENT}: {folder.name}")
