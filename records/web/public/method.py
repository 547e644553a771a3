from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from records.domain.documents.examples import example
from records.domain.exports.export import calculate
from records.domain.method import figures, metrics
from records.selectors import publisher, sources
from records.web.public.access import public


@public
def method(request: HttpRequest) -> HttpResponse:
    """Every figure on the page is worked from the scenario by the code that records use."""
    export = calculate(example("illustrative"), publisher=publisher.details())
    [condition], [result] = export["document"]["conditions"], export["results"]
    context = {
        "export": export,
        "counts": condition["counts"],
        "result": result,
        "paired": result["paired"],
        "items": metrics.PROJECTED_ITEMS,
        "none_flagged": metrics.rate(0, 100, independent=True),
        "some_unresolved": metrics.rate(60, 100, unresolved=20),
        "possible": figures.possible_counts("98%", 500),
        "controls_needed": [
            figures.controls_needed(figures.share(each)) for each in ("1%", "0.1%")
        ],
        "sources": sources.every(),
    }
    return render(request, "public/method.html", context)
