"""Documents that are hard to lay out."""

from records.services import notices
from tests.newsroom import document

MARKUP = '</script></svg><img src=x onerror=alert(1)> "it\'s" & {{ 7 }} ]]>'
RIGHT_TO_LEFT = "اختبار العلامة المائية 12 \u202eשלום"
LONG_WORD = "W" * 200
AWKWARD = {"markup": MARKUP, "right-to-left": RIGHT_TO_LEFT, "long word": LONG_WORD}


def condition(key, tp, fn, fp, tn, **fields):
    return {
        "key": key,
        "name": f"Paraphrase {key}",
        "kind": "paraphrase",
        "operation": "Reword each sentence",
        "software": "A script",
        "texts": "whole_documents",
        "controls_transformed": True,
        "counts": {"tp": tp, "fn": fn, "fp": fp, "tn": tn},
    } | fields


def reported(*conditions, **fields):
    return document("kgw", conditions=list(conditions), **fields)


def lost_to_scoring():
    """All 71 earlier detections that could be scored again were kept, and 9 could not be."""
    return reported(
        condition(
            "c1",
            *(71, 20, 0, 100),
            unresolved=[{"cohort": "positive", "reason": "Too short", "count": 9}],
            paired={
                "same_examples": True,
                "detected_before": 71,
                "detected_both": 71,
                "now_unresolved": 9,
            },
        )
    )


def with_conditions(number):
    """Every chart has data. Detection starts at 95% beside 0.1% flagged, and includes 0 and 1."""
    conditions = []
    for index in range(number):
        tp = (950, 1000, 0)[index] if index < 3 else index * 37 % 1000
        fp = (1, 0, 2)[index % 3]
        bands = [
            {"min": 0, "max": 63, "tp": tp // 4, "fn": 1000 - tp, "fp": fp, "tn": 400},
            {"min": 64, "tp": tp - tp // 4, "fn": 0, "fp": 0, "tn": 500},
        ]
        conditions.append(
            condition(
                f"c{index + 1}",
                *(tp, 1000 - tp, fp, 1000 - fp),
                paired={
                    "same_examples": True,
                    "detected_before": 960,
                    "detected_both": max(tp - 40, 0),
                },
                token_lengths={"min": 5, "q1": 40, "median": 70 + index, "q3": 300, "max": 480},
                length_bands=bands,
            )
        )
    return reported(*conditions, independent_trials=True, title=f"A test of {number} edits")


def filled_with(text):
    """A document with this text in every field that takes any."""
    data = with_conditions(1) | {
        "limits": [text],
        "reported_in": "https://example.org/" + "a" * 200,
    }
    data |= dict.fromkeys(("title", "summary", "tested_by"), text)
    for group in ("generator", "detector", "population"):
        data[group] = dict.fromkeys(data[group], text)
    data["generator"]["key_alias"] = "alias"
    data["threshold"] |= {"statistic": text, "material": text}
    data["ground_truth"] |= {"positives": text, "controls": text}
    data["conditions"][0] |= dict.fromkeys(("name", "operation", "software"), text) | {
        "unresolved": [{"cohort": "positive", "reason": text, "count": 30}],
        "not_run": {"positives": 5, "controls": 5, "reason": text},
        "control_kinds": [{"name": text, "fp": 1, "tn": 999}],
        "evidence": [{"name": text, "sha256": "ab" * 32, "rows": 2000}],
    }
    return data


def publish_awkward(newsroom, text):
    """A record with the text in its document, a correction, a note and the reporter's byline."""
    newsroom.reporter.user.byline = text
    newsroom.reporter.user.save()
    record = newsroom.publish(with_conditions(1))
    notice = {"kind": "correction", "reason": text, "evidence": text}
    newsroom.correct(record, filled_with(text), notice)
    newsroom.act(notices.add_note, record, text=text)
    return record
