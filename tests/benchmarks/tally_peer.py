"""The tally benchmark's figures, as a careful user of pandas and scikit-learn would get them.

It reads only the columns it needs, holds labels as categories and uses each format's default
engine. It takes no digest of the file and does not look for ragged rows.
"""

import json
import sys

import numpy as np
import pandas as pd
from sklearn.metrics import confusion_matrix

COLUMNS = ["example_id", "label", "condition", "z_score", "tokens"]
LABELS = {"label": "category", "condition": "category"}


def read(path):
    match path.removesuffix(".gz").rpartition(".")[2]:
        case "csv":
            return pd.read_csv(path, usecols=COLUMNS, dtype=LABELS)
        case "tsv":
            return pd.read_csv(path, usecols=COLUMNS, dtype=LABELS, sep="\t")
        case "parquet":
            return pd.read_parquet(path, columns=COLUMNS, read_dictionary=list(LABELS))
        case "xlsx":
            return pd.read_excel(path, usecols=COLUMNS, dtype=LABELS)
        case "npz":
            with np.load(path) as arrays:
                return pd.DataFrame({name: arrays[name] for name in COLUMNS}).astype(LABELS)
        case suffix:
            return pd.read_json(path, lines=suffix == "jsonl")[COLUMNS].astype(LABELS)


def detections(rows):
    positives = rows[(rows["label"] == "watermarked") & rows["z_score"].notna()]
    return positives[["example_id"]].assign(detected=positives["z_score"] > 3)


def main(path):
    frame = read(path)
    before = detections(frame[frame["condition"] == "baseline"])
    results = {}
    for name, rows in frame.groupby("condition", observed=True):
        if rows.duplicated(["label", "example_id"]).any():
            sys.exit("Ids repeat")
        scored = rows[rows["z_score"].notna()]
        matrix = confusion_matrix(scored["label"] == "watermarked", scored["z_score"] > 3)
        figures = dict(zip(["tn", "fp", "fn", "tp"], matrix.ravel().tolist(), strict=True))
        quartiles = rows["tokens"].quantile([0, 0.25, 0.5, 0.75, 1]).tolist()
        figures.update(zip(["min", "q1", "median", "q3", "max"], quartiles, strict=True))
        if name != "baseline":
            pairs = before.merge(detections(rows), on="example_id")
            figures["size"] = len(pairs)
            figures["detected_before"] = int(pairs["detected_x"].sum())
            figures["detected_both"] = int((pairs["detected_x"] & pairs["detected_y"]).sum())
        results[name] = figures
    print(json.dumps(results))


if __name__ == "__main__":
    main(sys.argv[1])
