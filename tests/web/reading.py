"""Reading a page as a person would."""

import html
import re

from django.urls import reverse
from django.utils.html import strip_tags

TP = "/conditions/0/counts/tp"
REPORT = {"formula": "The detection rate", "evidence": "60 of 101 is not 60%."}


def at(name, *args):
    return reverse(name, args=[getattr(arg, "pk", arg) for arg in args])


def words(page, section=None):
    """What a reader sees in a response or a piece of markup, or in its section with that id."""
    markup = getattr(page, "text", page).rpartition("</head>")[2]
    if section:
        found = re.search(rf'<section class="section" id="{section}">.*?</section>', markup, re.S)
        markup = found[0] if found else ""
    markup = re.sub("</(td|th|dt|dd|text)>|<small>", " ", markup)
    return " ".join(html.unescape(strip_tags(markup)).split())


def hidden(response):
    """The hidden fields of the page's content, as a browser would send them."""
    content = response.text.partition("<main")[2]
    fields = {}
    for name, value in re.findall(
        r'<input type="hidden" name="(.*?)" value="(.*?)"', content, re.S
    ):
        fields.setdefault(html.unescape(name), []).append(html.unescape(value))
    return fields
