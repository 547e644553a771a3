"""What search engines and link previews are told about a record."""

import json
import re
from typing import Any

from django.conf import settings
from django.urls import reverse
from django.utils.safestring import SafeString, mark_safe

from records.domain.documents import bases
from records.domain.exports.export import LIMITS
from records.domain.exports.formats import Export
from records.domain.wording import sentences

# Inside a script element, HTML's own escapes are not read, and "</script>" would end it.
_INSIDE_SCRIPT = {ord(char): f"\\u{ord(char):04x}" for char in "<>&"}
# The SPDX identifiers of the licences that are usual for data.
_SPDX = re.compile(r"CC-BY(-NC)?(-SA|-ND)?-[34]\.0|(CC0|ODbL|ODC-By|PDDL)-1\.0")
_BASES = {
    bases.REPORTED: "A test of an AI text watermark, with counts that are reported and not "
    "verified.",
    bases.ILLUSTRATIVE: "An illustrative scenario with invented counts, which measures no "
    "watermark.",
    bases.CLAIMED: "A claim about an AI text watermark. It gives no counts, and is not a test.",
    bases.PLANNED: "A plan to test an AI text watermark. It reports no result.",
}


def headline(export: Export) -> str:
    """The title, with whatever must not be lost when only the title is seen."""
    title: str = export["document"]["title"]
    marks = []
    if export["status"] == "withdrawn":
        marks.append("withdrawn")
    if export.get("latest_edition", export["edition"]) != export["edition"]:
        marks.append("old edition")
    if export["superseded_by"]:
        marks.append("superseded")
    illustrative = export["document"]["input_basis"] == "illustrative"
    if illustrative and not title.lower().startswith("illustrative"):
        marks.append("illustrative")
    if not bases.is_counted(export["document"]):
        marks.append(bases.NAMES[export["document"]["input_basis"]].lower())
    return f"{', '.join(marks).capitalize()}: {title}" if marks else title


def description(export: Export) -> str:
    """No rate: a preview is cut short wherever the site that shows it chooses."""
    document = export["document"]
    standing = sentences.standing(export)
    basis = _BASES[document["input_basis"]]
    parts = [f"This is {standing}." if standing else "", basis, document.get("summary", "")]
    return " ".join(filter(None, parts))


def dataset(export: Export) -> SafeString:
    """schema.org's Dataset, as JSON that is safe inside a script element."""
    document = export["document"]
    publisher = {"@type": "Organization", "name": export["publisher"]["name"]}
    download = reverse("api:edition", args=[export["id"], export["edition"]])
    dates = [each["published_at"] for each in export["corrections"]]
    described = {
        "@context": "https://schema.org",
        "@type": "Dataset" if bases.is_counted(document) else "CreativeWork",
        "name": headline(export),
        "description": f"{description(export)} {LIMITS[1]}",
        "url": export["url"],
        "identifier": export["id"],
        "version": export["edition"],
        "creativeWorkStatus": export["status"].capitalize(),
        "dateCreated": export["created_at"],
        "datePublished": export["published_at"],
        "dateModified": max([export["export"]["generated_at"] if export["export"] else "", *dates]),
        "publisher": publisher,
        "license": _licence(export["publisher"]["licence"]),
        "isAccessibleForFree": True,
        "variableMeasured": ["Detection rate", "False-positive rate"]
        if document["input_basis"] == "user_reported"
        else None,
        "citation": [source["url"] or source["title"] for source in export["sources"]],
        "distribution": {
            "@type": "DataDownload",
            "encodingFormat": "application/json",
            "contentUrl": settings.SITE_URL + download,
        }
        if bases.is_counted(document)
        else None,
        "correction": [
            {
                "@type": "CorrectionComment",
                "text": correction["reason"],
                "datePublished": correction["published_at"],
            }
            for correction in export["corrections"]
        ],
    }
    stated = {name: value for name, value in described.items() if value}
    return mark_safe(json.dumps(stated).translate(_INSIDE_SCRIPT))


def _licence(licence: str | None) -> str | dict[str, Any] | None:
    """schema.org takes a URL or a CreativeWork, and not a bare name."""
    if not licence or licence.startswith(("https://", "http://")):
        return licence
    if _SPDX.fullmatch(licence):
        return f"https://spdx.org/licenses/{licence}.html"
    return {"@type": "CreativeWork", "name": licence}
