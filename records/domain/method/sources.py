"""The sources that a new installation starts with."""

from dataclasses import dataclass
from datetime import date

SEED_REVIEWED_ON = date(2026, 11, 11)
SEED_CREDIT = "The DN Watermark Test Record, by Heath Muchena for Decentralised News"


@dataclass(frozen=True, slots=True)
class SeedSource:
    slug: str
    title: str
    url: str | None
    method: bool = False


SEED_SOURCES = (
    SeedSource(
        "nist-proportion-intervals",
        "NIST handbook: confidence intervals for proportions",
        "https://www.itl.nist.gov/div898/handbook/prc/section2/prc241.htm",
        method=True,
    ),
    SeedSource(
        "kirchenbauer-watermark",
        "A Watermark for Large Language Models",
        "https://arxiv.org/abs/2301.10226",
        method=True,
    ),
    SeedSource(
        "kirchenbauer-reliability",
        "On the Reliability of Watermarks for Large Language Models",
        "https://arxiv.org/abs/2306.04634",
        method=True,
    ),
    SeedSource(
        "synthid-text-nature",
        "SynthID-Text, Nature 2024",
        "https://www.nature.com/articles/s41586-024-08025-4",
    ),
    SeedSource(
        "synthid-text-code",
        "SynthID Text research implementation",
        "https://github.com/google-deepmind/synthid-text",
    ),
    SeedSource(
        "synthid-toolkit",
        "Google responsible AI toolkit: SynthID",
        "https://ai.google.dev/responsible/docs/safeguards/synthid",
    ),
    SeedSource(
        "anthropic-text-watermark", "Anthropic's text-watermark explanation, August 2026", None
    ),
)
