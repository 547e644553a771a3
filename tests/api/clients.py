"""A test client for the API that checks every answer against the published OpenAPI."""

import json
import re
from functools import cache
from urllib.parse import urlsplit

from django.test import Client
from jsonschema import Draft202012Validator

from records.api import openapi

PREFIX = "/api/v1/"


class Api:
    """`address` is relative to /api/v1/, or a whole URL. Other keyword arguments are headers."""

    def __init__(self, token=None):
        self.client = Client(headers={"Authorization": f"Bearer {token}"} if token else {})

    def get(self, address, **headers):
        return self.request("GET", address, **headers)

    def post(self, address, body=b"", **headers):
        return self.request("POST", address, body, **headers)

    def put(self, address, body=b"", **headers):
        return self.request("PUT", address, body, **headers)

    def patch(self, address, body=b"", **headers):
        return self.request("PATCH", address, body, **headers)

    def request(self, method, address, body=b"", content_type="application/json", **headers):
        response = self.client.generic(
            method,
            address if "://" in address else PREFIX + address,
            body if isinstance(body, bytes) else json.dumps(body),
            content_type,
            headers={name.replace("_", "-"): value for name, value in headers.items()},
        )
        assert_documented(method, urlsplit(address).path.removeprefix(PREFIX), response)
        return response

    def every(self, address):
        """The results of a list, page after page."""
        while address:
            page = self.get(address).json()
            yield from page["results"]
            address = page["next"]


def errors(response):
    """The pointer and code of each error in a 422."""
    assert response.status_code == 422, response.content
    return [(error["pointer"], error["code"]) for error in response.json()["errors"]]


def assert_documented(method, path, response):
    for template, operations in openapi.document()["paths"].items():
        if re.fullmatch(re.sub(r"\{\w+\}", "[^/]+", template), f"/{path}"):
            if operation := operations.get(method.lower()):
                _assert_matches(operation["responses"][str(response.status_code)], response)
            return


def _assert_matches(documented, response):
    for name, header in documented.get("headers", {}).items():
        assert name in response or not header.get("required"), name
    if "content" in documented:
        schema = documented["content"][response["Content-Type"].partition(";")[0]]["schema"]
        if "$ref" in schema:
            _validator(schema["$ref"]).validate(response.json())


@cache
def _validator(reference):
    return Draft202012Validator({"$ref": reference, "components": openapi.document()["components"]})
