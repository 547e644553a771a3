"""What was done to the texts, whether in a test or in a plan for one."""

from typing import Annotated, Literal, TypedDict

from records.domain.documents.declaration import About, Context, Need
from records.domain.input.fields import Choice, Flag, Key, Stated, Text

CALCULATE, PUBLISH = Need.CALCULATE, Need.PUBLISH

Kind = Literal[
    "none", "formatting", "copy_edit", "shortening", "summary", "paraphrase", "translation", "other"
]
KIND_CHOICES = {
    "none": "No transformation",
    "formatting": "Formatting",
    "copy_edit": "Copy edit",
    "shortening": "Shortening",
    "summary": "Summary",
    "paraphrase": "Paraphrase",
    "translation": "Translation",
    "other": "Other",
}


class Description(TypedDict, total=False):
    """What was done to the texts. A copy or a new tally of a condition keeps this."""

    key: Annotated[
        Key,
        About(
            "Key", CALCULATE, if_missing="Give this condition a key, such as c1.", widget="hidden"
        ),
    ]
    name: Annotated[
        Stated[Text],
        About(
            "Name",
            PUBLISH,
            if_missing="Give this condition a name.",
            hint="What readers will see. For example: Shortened to an alert.",
        ),
    ]
    kind: Annotated[
        Context[Choice[Kind]],
        About(
            "Kind of transformation",
            PUBLISH,
            hint="Readers filter the register by this.",
            widget="select",
            choices=KIND_CHOICES,
        ),
    ]
    operation: Annotated[
        Context[Text],
        About(
            "What was done to the texts",
            PUBLISH,
            hint="Enough for someone to repeat it. For example: Cut to one sentence. For "
            "unedited texts, write None.",
            widget="long",
        ),
    ]
    software: Annotated[
        Context[Text],
        About(
            "Software used",
            PUBLISH,
            when=lambda condition: condition.get("kind") != "none",
            hint="With its version, since tools rewrite differently. For example: t5-small, "
            "greedy decoding. Not needed where there is no transformation.",
        ),
    ]
    texts: Annotated[
        Context[Choice[Literal["whole_documents", "excerpts", "mixed_source"]]],
        About(
            "Texts scored",
            PUBLISH,
            hint="An excerpt, or a mix with other writing, holds less signal.",
            choices={
                "whole_documents": "Whole documents",
                "excerpts": "Excerpts",
                "mixed_source": "Documents of mixed source",
            },
        ),
    ]
    controls_transformed: Annotated[
        Context[Flag],
        About(
            "Controls transformed too",
            PUBLISH,
            question="Did the controls go through the same transformation?",
            hint="If not, the false-positive rate describes texts that do not go through this.",
        ),
    ]
