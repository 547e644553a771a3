from django.urls import path

from records.web.public import (
    corrections,
    crawlers,
    embed,
    figure_questions,
    method,
    record,
    register,
    reports,
)

urlpatterns = [
    path("", register.register, name="register"),
    path("records/<str:record_id>", record.record, name="record"),
    path("records/<str:record_id>/history", record.history, name="record_history"),
    path("records/<str:record_id>/editions/<int:number>", record.record, name="record_edition"),
    path(
        "records/<str:record_id>/editions/<int:number>/<slug:name>.svg",
        record.chart,
        name="record_chart",
    ),
    path("records/<str:record_id>/editions/<int:number>/rates.png", record.png, name="record_png"),
    path("records/<str:record_id>/embed", embed.card, name="record_embed"),
    path("oembed", embed.oembed, name="oembed"),
    path("records/<slug:record_id>/report", reports.report_error, name="report_error"),
    path("records/<slug:record_id>/report/<slug:reference>", reports.receipt, name="report_sent"),
    path("corrections", corrections.corrections, name="corrections"),
    path("corrections.atom", corrections.feed, name="corrections_feed"),
    path("calculator/figures", figure_questions.questions, name="figure_questions"),
    path("method", method.method, name="method"),
    path("sitemap.xml", crawlers.sitemap, name="sitemap"),
    path("sitemap-pages.xml", crawlers.sitemap_of_pages, name="sitemap_pages"),
    path("sitemap-<int:block>.xml", crawlers.sitemap_of_records, name="sitemap_records"),
    path("robots.txt", crawlers.robots, name="robots"),
    path("favicon.ico", crawlers.favicon, name="favicon"),
]
