"""The API: Django REST framework, its OpenAPI, and which answers other sites may read."""

from dnwm.settings.installation import PUBLISHER

API_APPS = ["corsheaders", "rest_framework"]
API_MIDDLEWARE = ["corsheaders.middleware.CorsMiddleware"]

CORS_ALLOW_ALL_ORIGINS = True
CORS_URLS_REGEX = (
    r"/api/v1/(records(/[^/]+(/editions/.+|/findings)?)?|changes(/.+)?|ledger/.+|sources(/[^/]+)?"
    r"|records/[^/]+/reports/[^/]+|corrections(\.csv)?"
    r"|dataset\.\w+|calculate|schema|\w+\.schema\.json)$"
)
CORS_ALLOW_METHODS = ["GET", "HEAD", "POST"]
# Without Authorization, so a page on another site cannot make a staff request.
CORS_ALLOW_HEADERS = ["Cache-Control", "Content-Type", "If-None-Match"]
CORS_EXPOSE_HEADERS = ["ETag", "Link"]

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["records.api.authentication.BearerTokenAuthentication"],
    "DEFAULT_PERMISSION_CLASSES": ["records.api.permissions.DenyAll"],
    "DEFAULT_PARSER_CLASSES": ["records.api.parsers.StrictJSONParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "records.api.parsers.OneFormatNegotiation",
    "DEFAULT_PAGINATION_CLASS": "records.api.pagination.SelectorPagination",
    "DEFAULT_SCHEMA_CLASS": "records.api.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "records.api.problems.exception_handler",
}

SPECTACULAR_SETTINGS = {
    "OAS_VERSION": "3.1.0",
    "TITLE": f"{PUBLISHER['name']} API",
    "DESCRIPTION": "Tests of AI text watermarks, with their context, corrections and ledger.",
    "VERSION": "1",
    "SERVERS": [{"url": "/api/v1"}],
    "COMPONENT_SPLIT_PATCH": False,
    "ENUM_GENERATE_CHOICE_DESCRIPTION": False,
    "SORT_OPERATIONS": False,
    "SORT_OPERATION_PARAMETERS": False,
    "POSTPROCESSING_HOOKS": ["drf_spectacular.hooks.postprocess_schema_enum_id_removal"],
    "APPEND_COMPONENTS": {"securitySchemes": {"token": {"type": "http", "scheme": "bearer"}}},
    # Each is named after a module of records.api.views.
    "TAGS": [
        {"name": name, "x-displayName": title, "description": description}
        for name, title, description in [
            ("records", "Records", "What has been published, as the bytes that were stored."),
            ("datasets", "Datasets", "Many records in one download."),
            ("corrections", "Corrections", "All that was said about records after publication."),
            ("calculator", "Calculator", "The same arithmetic, for counts of your own."),
            ("ledger", "Ledger", "Follow every change, and check that none was rewritten."),
            ("sources", "Sources", "What records cite, and each dated look at it."),
            ("reports", "Reader reports", "Errors that readers point out, and their outcomes."),
            ("schemas", "Schemas", "For validators and client generators."),
            ("evaluations", "Drafting", "Evaluations as staff see them."),
            ("editorial", "Review and correction", "From draft to record, and afterwards."),
            ("stories", "Used in", "The stories that used a record, and checking them."),
            ("threads", "Comments and previews", "Talk in private, or show an outsider."),
            ("tallies", "Result files", "Counts from a detector's own output."),
            ("changelog", "Change log", "Who did what, and when."),
            ("publisher", "Publisher", "The newsroom's name, corrections address and licence."),
            ("jobs", "Jobs", "Work done in the background."),
        ]
    ],
}
