"""Other people's test data, which may lie beside the checkout but is never copied into it."""

from pathlib import Path

OUTSIDE = Path(__file__).resolve().parents[2] / "shared" / "outside"
