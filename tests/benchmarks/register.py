"""A large register of varied records, made quickly.

`python -m tests.benchmarks.register COUNT` fills the installation that the environment names.
It skips the drafting steps, but makes exports, entries and the log as publishing does, so the
result passes `dnwm verify`.
"""

import json
import os
import random
import sys
from itertools import accumulate

SYLLABLES = "ba den fi go har ki lum mo nor pe ril sa tev vo".split()  # noqa: SIM905
WORDS = [a + b + c for a in SYLLABLES for b in SYLLABLES for c in SYLLABLES]
# As in real prose, a few words are everywhere and most are rare.
WORD_WEIGHTS = list(accumulate(1 / rank for rank in range(1, len(WORDS) + 1)))
SCHEMES = ["KGW green list", "SynthID-Text", "Gumbel sampling", "Unigram", "Semantic partition"]
LANGUAGES = ["English"] * 6 + ["German", "Spanish", "Welsh", "Japanese"]
KINDS = ["formatting", "copy_edit", "shortening", "summary", "paraphrase", "translation", "other"]
SOURCES = ["synthid-text-nature", "synthid-text-code", "synthid-toolkit"]
BATCH = 500


def varied_document(rng, conditions=None):
    from records.domain.documents.examples import example

    def words(count):
        return " ".join(rng.choices(WORDS, cum_weights=WORD_WEIGHTS, k=count)).capitalize()

    def condition(number):
        size = rng.choice([50, 120, 1000, 20_000])
        tp, fp = rng.randrange(size), rng.randrange(size // 20)
        before = rng.randint(tp, size)
        return {
            "key": f"c{number}",
            "name": words(2),
            "kind": rng.choice(KINDS),
            "operation": words(8),
            "software": words(2),
            "texts": "whole_documents",
            "controls_transformed": True,
            "counts": {"tp": tp, "fn": size - tp, "fp": fp, "tn": size - fp},
            "paired": {"same_examples": True, "detected_before": before, "detected_both": tp},
        }

    base = example("illustrative" if rng.random() < 0.1 else "kgw")
    count = conditions or rng.choice([1, 1, 1, 1, 1, 2, 2, 3])
    cited = rng.sample(SOURCES, rng.randrange(3))
    return (
        base
        | ({"sources": cited} if cited else {})
        | {
            "title": words(6),
            "summary": words(12),
            "generator": base["generator"] | {"scheme": rng.choice(SCHEMES)},
            "population": base["population"] | {"language": rng.choice(LANGUAGES)},
            "independent_trials": rng.random() < 0.5,
            "conditions": [condition(number + 1) for number in range(count)],
        }
    )


def fill(count, seed=1):
    """Add `count` published records to the database that Django is set up for."""
    from records.models import Interface, Role, User
    from records.services import installation, people
    from records.services.actors import Actor
    from records.services.lock import writing

    installation.install()
    staff = [
        User.objects.filter(username=f"bench-{role}").first()
        or people.add(username=f"bench-{role}", role=role, actor=Actor(None, Interface.COMMAND))
        for role in (Role.REPORTER, Role.EDITOR)
    ]
    rng = random.Random(seed)
    for start in range(0, count, BATCH):
        with writing():
            _publish([varied_document(rng) for _ in range(min(BATCH, count - start))], *staff)


def _publish(documents, reporter, editor):
    from django.db.models import OuterRef, Subquery

    from records import models
    from records.domain.exports.export import freeze
    from records.domain.ledger.digests import figures_sha256, results_sha256
    from records.selectors import ledger, sources
    from records.services import exports

    first, catalogue = ledger.size(), sources.catalogue()
    records = models.Evaluation.objects.bulk_create(
        models.Evaluation(
            state="published",
            created_by=reporter,
            settled_revision=1,
            position=first + offset,
            confirmed_review=catalogue.newest_review,
        )
        for offset in range(len(documents))
    )
    review = {"logged_by": [reporter.byline], "approved_by": editor.byline, "second_editor": True}
    revisions = models.Revision.objects.bulk_create(
        models.Revision(evaluation=record, number=1, document=document, author=reporter)
        for record, document in zip(records, documents, strict=True)
    )
    editions = models.Edition.objects.bulk_create(
        models.Edition(
            evaluation=revision.evaluation,
            number=1,
            revision=revision,
            **(frozen := freeze(revision.document)),
            results_sha256=results_sha256(frozen),
            figures_sha256=figures_sha256({"document": revision.document, **frozen}),
            review=review,
            approved_by=editor,
        )
        for revision in revisions
    )
    models.Condition.objects.bulk_create(
        models.Condition(edition=edition, **models.Condition.columns(condition))
        for edition in editions
        for condition in edition.revision.document["conditions"]
    )
    models.Citation.objects.bulk_create(
        models.Citation(edition=edition, source_id=source["slug"])
        for edition in editions
        for source in catalogue.cited_by(edition.revision.document)
    )
    models.ChangeLogEntry.objects.bulk_create(
        models.ChangeLogEntry(
            evaluation=record,
            revision=1,
            edition=edition,
            user=user,
            interface="api",
            action=action,
        )
        for record in records
        for action, user, edition in [
            ("created", reporter, None),
            ("submitted", reporter, None),
            ("approved", editor, 1),
        ]
    )
    models.Evaluation.objects.filter(position__gte=first).update(
        **{
            name: Subquery(model.objects.filter(evaluation=OuterRef("pk")).values("pk"))
            for name, model in [("revision", models.Revision), ("edition", models.Edition)]
        }
    )
    for edition in editions:
        edition.evaluation.edition = edition
    exports.store(exports.render(records, catalogue), models.LedgerEntry.Action.PUBLISHED)
    _index(records)


def _index(records):
    from records.domain.text import search
    from records.models import SearchTerm
    from records.selectors import sources
    from records.services import bulk
    from records.services.search import index

    for record in records[:20]:
        index(record)
    catalogue = sources.catalogue()
    rows = sorted(
        (term, record.position)
        for record in records[20:]
        for document in [record.live.revision.document]
        for term in search.word_terms(record.pk, document)
        | search.filter_terms(
            document,
            status="published",
            kinds=search.kinds_in(document),
            sources=[source["slug"] for source in catalogue.cited_by(document)],
        )
    )
    bulk.insert(SearchTerm, ["term", "record_id"], rows)


def live_in():
    """Add what a working newsroom has besides records, and say how to reach it."""
    from django.db import connection
    from django.test import Client

    from records.domain.documents.examples import example
    from records.selectors import ledger
    from records.services import notices, reports
    from tests.newsroom import READER, Newsroom

    newsroom, rng = Newsroom(), random.Random(3)

    def corrected(conditions):
        document = varied_document(rng, conditions)
        return newsroom.correct(newsroom.publish(document), document | {"title": "Corrected"})

    for number in range(60):
        newsroom.act(notices.withdraw, corrected(2), reason="Mislabelled texts")
        record = corrected(2)
        report = {"formula": "Retention", "evidence": "A table"}
        report = reports.receive(record_id=record.pk, data=report, client=str(number), actor=READER)
        draft = newsroom.draft(varied_document(rng, 2))
        waiting = newsroom.submit(newsroom.draft(varied_document(rng, 2)))
    words = {"RECORD": record.pk, "DRAFT": draft.pk, "WAITING": waiting.pk}
    words |= {"BIG": corrected(200).pk, "SIZE": ledger.size(), "REPORT": report.reference}
    words |= {name.upper(): newsroom.publish(example(name)).pk for name in ("claim", "plan")}
    headers = {}
    for name in ("reporter", "admin"):
        actor, client = getattr(newsroom, name), Client()
        client.force_login(actor.user)
        cookie = "; ".join(f"{key}={value.value}" for key, value in client.cookies.items())
        headers[name] = {"Cookie": cookie, "Authorization": f"Bearer {newsroom.token(actor)}"}
    if connection.vendor == "postgresql":
        connection.cursor().execute("VACUUM ANALYZE")  # As autovacuum would have, over time.
    return {"words": words, "headers": headers}


def set_up():
    """Start Django on the installation that the environment names, migrated."""
    import django
    from django.core.management import call_command

    from dnwm import data_folder

    if not os.environ.get("DNWM_DATA_DIR"):
        sys.exit("This publishes made-up records. Set DNWM_DATA_DIR to an empty folder.")
    os.environ["DJANGO_SETTINGS_MODULE"] = "dnwm.settings"
    data_folder.prepare()
    django.setup()
    call_command("migrate", verbosity=0)


if __name__ == "__main__":
    set_up()
    fill(int(sys.argv[1]))
    if "--lived-in" in sys.argv:
        print(json.dumps(live_in()))
