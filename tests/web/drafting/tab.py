"""A browser tab without scripts. It can send only what the page's own inputs would."""

from html.parser import HTMLParser
from urllib.parse import urlencode

from django.test import Client

from tests.web.reading import words

_VOID = {"br", "hr", "img", "input", "link", "meta"}


class Element:
    def __init__(self, tag, attributes, parent):
        self.tag, self.attributes, self.parent = tag, dict(attributes), parent
        self.text, self.children = "", []

    def __getitem__(self, name):
        return self.attributes.get(name)

    def has(self, name):
        return name in self.attributes

    def ancestors(self):
        return [self.parent, *self.parent.ancestors()] if self.parent else []

    def all_text(self):
        return " ".join(" ".join([self.text, *(c.all_text() for c in self.children)]).split())


class _Parser(HTMLParser):
    def __init__(self, markup):
        super().__init__()
        self.elements, self.current = [], Element("", [], None)
        self.feed(markup)

    def handle_starttag(self, tag, attributes):
        element = Element(tag, attributes, self.current)
        self.current.children.append(element)
        self.elements.append(element)
        if tag not in _VOID:
            self.current = element

    def handle_endtag(self, tag):
        if tag not in _VOID:
            assert tag == self.current.tag, f"</{tag}> closes <{self.current.tag}>"
            self.current = self.current.parent

    def handle_data(self, data):
        self.current.text += data


class Page:
    """Markup, and the last form in its content, other than the thread's."""

    def read(self, markup):
        self.elements = _Parser(markup).elements
        forms = [e for e in self.elements if e.tag == "form" and e.parent["id"] != "thread"]
        forms = [form for form in forms if any(e.tag == "main" for e in form.ancestors())]
        self.form = forms[-1] if forms else None
        self.inputs = [
            each
            for each in self.elements
            if each.tag in ("input", "select", "textarea") and self.form in each.ancestors()
        ]
        return self

    def sent(self):
        pairs = [(each["name"], _value(each)) for each in self.inputs]
        return [(name, text.replace("\n", "\r\n")) for name, text in pairs if text is not None]


class Tab(Page):
    def __init__(self, address, actor=None):
        self.client = Client(enforce_csrf_checks=True, headers={"Origin": "http://testserver"})
        if actor:
            self.client.force_login(actor.user)
        self.open(address)

    def open(self, address):
        self._show(self.client.get(address, follow=True))

    def __getitem__(self, name):
        """What an input holds, or None if it would not be sent."""
        return dict(self.sent()).get(name)

    def fill(self, answers):
        for name, value in answers.items():
            inputs = [each for each in self.inputs if each["name"] == name]
            assert inputs, f"The page has no input for {name}"
            for each in inputs:
                if each["type"] in ("radio", "checkbox"):
                    each.attributes.pop("checked", None)
                    if each["value"] == value:
                        each.attributes["checked"] = None
                else:
                    assert each.tag != "select" or value in [o["value"] for o in each.children]
                    each.attributes["typed"] = value
            assert (self[name] or "") == value.replace("\n", "\r\n"), f"{name} cannot be {value}"
        return self

    def press(self, value, **headers):
        buttons = (e for e in self.elements if e.tag == "button")
        button = next(each for each in buttons if value in (each["value"], each.all_text()))
        self.body = urlencode([*self.sent(), *([("action", value)] if button["name"] else [])])
        address = button["formaction"] or self.form["action"] or self.address
        kind = "application/x-www-form-urlencoded"
        return self._show(self.client.post(address, self.body, kind, follow=True, headers=headers))

    def element(self, pointer):
        [found] = [each for each in self.elements if each["id"] == "f" + pointer.replace("/", "-")]
        return found

    def is_in_sight(self, pointer):
        folds = [each for each in self.element(pointer).ancestors() if each.tag == "details"]
        return all(fold.has("open") for fold in folds)

    def said_beside(self, pointer):
        return self.element(f"{pointer}/messages").all_text()

    @property
    def focus(self):
        return next(each["id"] for each in self.elements if each.has("autofocus"))

    @property
    def words(self):
        return words(self.response)

    def _show(self, response):
        self.response, self.status = response, response.status_code
        self.address = response.request["PATH_INFO"]
        if response["Content-Type"].startswith("text/html"):
            self.read(response.text)
        return self


def _value(element):
    if element["type"] in ("radio", "checkbox"):
        return element["value"] if element.has("checked") else None
    if element.tag == "select" and not element.has("typed"):
        chosen = [option for option in element.children if option.has("selected")]
        return (chosen or element.children)[0]["value"]
    if element.tag == "textarea":
        return element.attributes.get("typed", element.text.removeprefix("\n"))
    value = element.attributes.get("typed", element["value"] or "").replace("\r\n", "\n")
    return value.replace("\n", "") if element["type"] == "text" else value
