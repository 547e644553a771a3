"""The CPU that each kind of page takes, on a first visit and on a repeat.

`python -m tests.benchmarks.pages [COUNT]` fills the installation that the environment names.
"""

import sys
import time

from tests.benchmarks import register


def visitor(actor=None):
    from django.conf import settings
    from django.test import Client

    client = Client(headers={"Host": settings.SITE_URL.partition("//")[2]})
    if actor:
        client.force_login(actor.user)
    return client


def cpu_seconds(client, path, *, first, turns=5):
    """The best of some turns. A first visit finds no kept copy."""
    from records.web.public import page_cache

    def turn():
        if first:
            page_cache.clear()
        start = time.process_time()
        response = client.get(path)
        assert response.status_code == 200, path
        return time.process_time() - start

    return min(turn() for _ in range(turns))


def publish_each_kind(newsroom):
    """The public addresses to time, by name."""
    from tests.newsroom import document
    from tests.web.public.documents import with_conditions

    for _ in range(20):
        newsroom.correct(newsroom.publish(), document(title="Corrected"))
    large, claim, plan, kgw = (
        f"/records/{newsroom.publish(data).pk}"
        for data in (with_conditions(200), document("claim"), document("plan"), document("kgw"))
    )
    return {
        "The KGW record": kgw,
        "Its card": f"{kgw}/embed",
        "Its PNG": f"{kgw}/editions/1/rates.png",
        "A record of 200 conditions": large,
        "A claim": claim,
        "A plan": plan,
        "The register": "/",
        "A search": f"/?q={register.WORDS[0]}",
        "Corrections": "/corrections",
    }


def main(count=1000):
    register.set_up()
    register.fill(count)
    from tests.newsroom import Newsroom

    newsroom = Newsroom()
    reader, admin = visitor(), visitor(newsroom.admin)
    paths = publish_each_kind(newsroom)
    print("| Page | First visit (ms) | Repeat (ms) | Size (KB) |\n|---|--:|--:|--:|")
    for name, client, path in [
        *((name, reader, path) for name, path in paths.items()),
        ("The desk, never kept", admin, "/desk"),
        ("Status, never kept", admin, "/desk/status"),
    ]:
        first, repeat = (cpu_seconds(client, path, first=each) * 1000 for each in (True, False))
        size = len(client.get(path).content) / 1000
        print(f"| {name} | {first:,.1f} | {repeat:,.1f} | {size:,.0f} |", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
