import json
import re
from xml.etree import ElementTree

from django.template import Context, Template

from records.domain.exports.export import calculate

PUBLISHER = {"name": "The Gazette", "corrections_contact": None, "licence": None}


def export_of(data):
    return calculate(data, publisher=PUBLISHER)


def rendered(tag, **context):
    return Template("{% load record %}" + tag).render(Context(context))


def dataset(response):
    return json.loads(re.search('type="application/ld\\+json">(.*?)</script>', response.text)[1])


def texts(xml, tag):
    return [
        element.text or "" for element in ElementTree.fromstring(xml).iterfind(f".//{{*}}{tag}")
    ]
