"""What a first visit costs on the largest valid records, against a record of 200 conditions.

`python -m tests.benchmarks.large_records [CORRECTIONS]` fills the installation that the
environment names. CPU is the best of three turns, and memory is the peak that Python allocates.
"""

import sys
import tracemalloc

from tests.benchmarks import register
from tests.benchmarks.pages import cpu_seconds, visitor


def shapes():
    """Documents of 200 conditions that spend the 1 MB limit in different ways."""
    from tests.web.public.documents import with_conditions

    def each_with(**fields):
        data = with_conditions(200)
        return data | {"conditions": [each | fields for each in data["conditions"]]}

    def banded(tn):
        bands = [{"min": n, "max": n, "tp": 0, "fn": 0, "fp": 0, "tn": tn} for n in range(85)]
        return each_with(length_bands=bands)

    text = ("A reason in many words. " * 84)[:1999]
    unresolved = [{"cohort": "control", "reason": f"R{n}", "count": 1} for n in range(85)]
    return {
        "200 conditions": [with_conditions(200)],
        "85 bands each": [banded(1)],
        "85 bands each, all corrected": [banded(1), banded(2)],
        "85 unresolved rows each": [each_with(unresolved=unresolved)],
        "long texts": [
            each_with(operation=text, not_run={"positives": 1, "controls": 0, "reason": text})
        ],
    }


def cost(client, path):
    from records.web.public import page_cache

    best = cpu_seconds(client, path, first=True, turns=3)
    page_cache.clear()
    tracemalloc.start()
    response = client.get(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return best, peak, len(response.content)


def main(corrections=50):
    register.set_up()
    from tests.newsroom import Newsroom

    newsroom, paths = Newsroom(), {}
    for name, (first, *later) in shapes().items():
        record = newsroom.publish(first)
        paths[f"Record: {name}"] = f"/records/{record.pk}"
        paths[f"Card: {name}"] = f"/records/{record.pk}/embed"
        for data in later:
            newsroom.correct(record, data)
            paths[f"History: {name}"] = f"/records/{record.pk}/history"
            paths[f"Bands as SVG: {name}"] = f"/records/{record.pk}/editions/1/bands.svg"
    twelve = ",".join(f"c{number}" for number in range(1, 13))
    paths[f"PNG of 12: {name}"] = f"/records/{record.pk}/editions/1/rates.png?conditions={twelve}"
    [data] = shapes()["200 conditions"]
    record = newsroom.publish(data)
    for number in range(corrections):
        conditions = [each | {"software": f"Version {number}"} for each in data["conditions"]]
        newsroom.correct(record, data | {"conditions": conditions})
    paths[f"Record: corrected {corrections} times"] = f"/records/{record.pk}"
    paths |= {f"`{path}`": path for path in ("/corrections", "/corrections.atom", "/")}

    client = visitor()
    costs = {name: cost(client, path) for name, path in paths.items()}
    plain = costs["Record: 200 conditions"][0]
    print("| Request | CPU (ms) | Ratio | Memory (MB) | Size (MB) |\n|---|--:|--:|--:|--:|")
    for name, (cpu, peak, size) in costs.items():
        print(
            f"| {name} | {cpu * 1000:,.0f} | {cpu / plain:.1f} "
            f"| {peak / 1e6:.0f} | {size / 1e6:.1f} |"
        )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
