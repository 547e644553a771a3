"""The context without which a result means nothing."""

from typing import Annotated, Literal, TypedDict

from pydantic import BeforeValidator

from records.domain.documents.declaration import About, Context, Need
from records.domain.input import scalars
from records.domain.input.fields import Choice, KeyAlias, Number, Operator, Share, Text, refusal

PUBLISH = Need.PUBLISH
COMPARING_OPERATORS = (">", ">=", "<", "<=")


def _not_circular(basis: object) -> object:
    if scalars.fold(basis) == "detector_output":
        raise refusal(
            "circular_ground_truth",
            "A detector cannot be tested against its own output. The labels must come from "
            "generation records or the provider's statement.",
        )
    return basis


Basis = Annotated[
    Choice[Literal["generation_records", "provider_statement"]], BeforeValidator(_not_circular)
]


class Generator(TypedDict, total=False):
    """What wrote and watermarked the texts."""

    model: Annotated[
        Context[Text],
        About(
            "Model and version",
            PUBLISH,
            hint="A result holds for one model. For example: distilgpt2, revision 2290a62.",
        ),
    ]
    scheme: Annotated[
        Context[Text],
        About(
            "Watermark scheme",
            PUBLISH,
            hint="Readers filter the register by this. For example: KGW green list.",
        ),
    ]
    configuration: Annotated[
        Context[Text],
        About(
            "Watermark configuration",
            PUBLISH,
            hint="Strength and sampling settings change how much signal a text holds. For "
            "example: Green-list ratio 0.25, bias 2.0, temperature 1.0. Leave out any "
            "key.",
            widget="long",
        ),
    ]
    key_alias: Annotated[
        Context[KeyAlias],
        About(
            "Key alias",
            PUBLISH,
            hint="A name that tells keys apart, never the key itself. For example: eval-key-A.",
        ),
    ]


class Detector(TypedDict, total=False):
    """What scored the texts."""

    implementation: Annotated[
        Context[Text],
        About(
            "Detector implementation",
            PUBLISH,
            hint="Two detectors for one scheme can disagree. For example: transformers "
            "WatermarkDetector.",
        ),
    ]
    version: Annotated[
        Context[Text],
        About(
            "Detector version",
            PUBLISH,
            hint="A release or commit, so that the test can be repeated. For example: 5.27.1.",
        ),
    ]
    tokenizer: Annotated[
        Context[Text],
        About(
            "Tokenizer",
            PUBLISH,
            hint="The wrong tokenizer hides a watermark. For example: GPT-2 BPE.",
        ),
    ]
    configuration: Annotated[
        Context[Text],
        About(
            "Detector configuration",
            PUBLISH,
            hint="Settings that change the score. For example: Repeated n-grams ignored.",
            widget="long",
        ),
    ]


class Threshold(TypedDict, total=False):
    """The rule that turns a score into a yes or no."""

    statistic: Annotated[
        Context[Text],
        About("Statistic", PUBLISH, hint="What the detector measures. For example: z-score."),
    ]
    operator: Annotated[
        Context[Operator],
        About(
            "Detection rule",
            PUBLISH,
            hint="Where a score must lie for a text to count as detected.",
            choices={
                ">": "Above (>)",
                ">=": "At or above (>=)",
                "<": "Below (<)",
                "<=": "At or below (<=)",
                "verdict": "The detector gives only yes or no",
            },
        ),
    ]
    value: Annotated[
        Context[Number],
        About(
            "Threshold value",
            PUBLISH,
            when=lambda threshold: threshold.get("operator") in COMPARING_OPERATORS,
            hint="Unrounded, since moving it changes every count. For example: 4. Leave it "
            "blank for a yes-or-no detector.",
        ),
    ]
    chosen_on: Annotated[
        Context[Choice[Literal["fixed_in_advance", "separate_data", "test_set"]]],
        About(
            "How the threshold was chosen",
            PUBLISH,
            hint="One chosen on the test set flatters the result.",
            choices={
                "fixed_in_advance": "Fixed in advance",
                "separate_data": "Chosen on separate data",
                "test_set": "Chosen on the test set",
            },
        ),
    ]
    material: Annotated[
        Context[Text],
        About(
            "What the threshold was chosen on, or why",
            PUBLISH,
            hint="A threshold set on other kinds of text may not suit these. For example: "
            "200 separate unwatermarked articles.",
            widget="long",
        ),
    ]
    target_false_positive_rate: Annotated[
        Context[Share],
        About(
            "Target false-positive rate",
            hint="What the threshold is meant to give, as a decimal: 0.01 for 1%.",
        ),
    ]


class Population(TypedDict, total=False):
    """The texts that were tested."""

    domain: Annotated[
        Context[Text],
        About(
            "Subject or genre",
            PUBLISH,
            hint="Formulaic writing holds less signal. For example: Local news reports.",
        ),
    ]
    language: Annotated[
        Context[Text],
        About(
            "Language",
            PUBLISH,
            hint="A result may not carry over to another language. For example: English.",
        ),
    ]
    lengths: Annotated[
        Context[Text],
        About(
            "Text lengths",
            PUBLISH,
            hint="Short texts are harder to detect. For example: 50 to 400 tokens.",
        ),
    ]
    sampling: Annotated[
        Context[Text],
        About(
            "How texts were sampled",
            PUBLISH,
            hint="This shows what the sample can stand for. For example: Prompts drawn at random.",
            widget="long",
        ),
    ]
    exclusions: Annotated[
        Context[Text],
        About(
            "Exclusions",
            PUBLISH,
            hint="Dropping hard cases raises the rates. For example: Empty outputs, or None.",
            widget="long",
        ),
    ]


class GroundTruth(TypedDict, total=False):
    """How the evaluator knows which texts carry the watermark."""

    basis: Annotated[
        Context[Basis],
        About(
            "Basis of the ground truth",
            PUBLISH,
            hint="A detector’s own output cannot be the truth that it is tested against.",
            choices={
                "generation_records": "Generation records",
                "provider_statement": "The provider's statement",
            },
        ),
    ]
    positives: Annotated[
        Context[Text],
        About(
            "How the watermarked examples are known",
            PUBLISH,
            hint="A miss counts only if the watermark is there. For example: The generation "
            "log shows it switched on.",
            widget="long",
        ),
    ]
    controls: Annotated[
        Context[Text],
        About(
            "What the controls are, and why",
            PUBLISH,
            hint="The false-positive rate applies only to texts like these. For example: "
            "Articles from our 2019 archive, which predates the model.",
            widget="long",
        ),
    ]
