"""Going through the pages by their wording, with the worker's jobs done in between."""

import json

from django.core.files.uploadedfile import SimpleUploadedFile

from records.selectors import evaluations
from tests.tally.files import CSV, RESULTS
from tests.web.drafting.tab import Tab

CASES = {case["name"]: case for case in json.loads((RESULTS / "cases.json").read_text())}
OPERATOR = "Which scores count as detected?"
BLANK = "What does a blank score mean?"
TRUTH = "Column that says whether a text is watermarked"
CONDITION = "Column that names the condition"
ID = "Column that identifies each text"
SAME = "The same texts, detector, key and threshold"


def file(name, content=None):
    """One of the example files, or else this content."""
    content = (RESULTS / name).read_bytes() if content is None else content
    return SimpleUploadedFile(name, content if isinstance(content, bytes) else content.encode())


def as_expected(conditions):
    """Conditions of a draft, in the form that the example cases give them."""
    found = []
    for each in conditions:
        compared = ("key", "counts", "controls_transformed", "paired", "not_run", "token_lengths")
        totals = {"positive": 0, "control": 0}
        for item in each.get("unresolved", ()):
            totals[item["cohort"]] += item["count"]
        found.append({k: each[k] for k in compared if k in each} | {"unresolved_totals": totals})
    return found


def with_form_keys(conditions):
    """The command's conditions as a draft gets them from the pages: c1, c2 and so on."""
    keys = {each["key"]: f"c{number}" for number, each in enumerate(conditions, 1)}
    renamed = [each | {"key": keys[each["key"]]} for each in conditions]
    for each in renamed:
        if "paired" in each:
            each["paired"] = each["paired"] | {"baseline": keys[each["paired"]["baseline"]]}
    return renamed


class Steps(Tab):
    """A question is named by the start of its label, after any `within` that heads it."""

    def __init__(self, newsroom, actor=None):
        self.newsroom, self.seen, self.has_worker = newsroom, [], True
        super().__init__("/desk/tallies", actor or newsroom.reporter)

    def upload(self, *files, mapping=None):
        self.open("/desk/tallies")
        data = {"csrfmiddlewaretoken": self["csrfmiddlewaretoken"], "results": files}
        if mapping is not None:
            text = mapping if isinstance(mapping, str | bytes) else json.dumps(mapping)
            data["mapping"] = file("mapping.json", text)
        return self._show(self.client.post(self.address, data, follow=True))

    def to_threshold(self, content=CSV):
        """With the small file of marked and plain texts, or one like it."""
        self.upload(file("scores.csv", content)).press("Continue")
        self.choose("“marked”", "Watermarked").choose("“plain”", "Not watermarked")
        return self.choose(BLANK, "Unresolved").press("Continue")

    def count(self, operator="Above", value="4", baseline=None):
        self.choose(OPERATOR, operator).type("Threshold", value)
        return (self.choose("Baseline", baseline) if baseline else self).press("Count")

    def save(self):
        self.press("Save to a draft")
        assert self.address.endswith("/edit"), self.words
        return evaluations.get(self.address.split("/")[3]).head.document

    def go(self, step):
        self.open(f"/desk/tallies/{self.tally_id}/{step}")
        return self

    def choose(self, question, *answers, within=""):
        options = self._options(question, within)
        wanted = [next(o for text, o in options if text.startswith(each)) for each in answers]
        for _, option in options:
            state = "selected" if option.tag == "option" else "checked"
            option.attributes.pop(state, None)
            if option in wanted:
                option.attributes[state] = None
        return self

    def tick(self, label, *, on=True):
        [box] = self._question(label, "").children
        box.attributes.pop("checked", None)
        box.attributes |= {"checked": None} if on else {}
        return self

    def type(self, question, text, within=""):
        self._input(self._question(question, within)).attributes["typed"] = text
        return self

    def answer(self, question, within=""):
        """The text in an input, or the options that are chosen."""
        label = self._question(question, within)
        if label["for"] and self._input(label).tag == "input":
            return self[self._input(label)["name"]]
        options = self._options(question, within)
        return [text for text, each in options if each.has("checked") or each.has("selected")]

    @property
    def heading(self):
        return next(each.all_text() for each in self.elements if each.tag == "h1")

    @property
    def problems(self):
        boxes = [each for each in self.elements if each["class"] == "error-summary"]
        return boxes[0].children[1].all_text() if boxes else ""

    def _question(self, question, within):
        titles = [(e.all_text(), e) for e in self.elements if e.tag in ("label", "legend")]
        start = next(
            n
            for n, (text, each) in enumerate(titles)
            if each is within or text.startswith(str(within))
        )
        return next(each for text, each in titles[start:] if text.startswith(question))

    def _input(self, label):
        return next(each for each in self.inputs if each["id"] == label["for"])

    def _options(self, question, within):
        label = self._question(question, within)
        if label.tag == "label":
            return [(each.all_text(), each) for each in self._input(label).children]
        inside = (each for each in self.inputs if label.parent in each.ancestors())
        return [(each.parent.all_text(), each) for each in inside]

    def _show(self, response):
        super()._show(response)
        self.seen.append(response.text)
        if self.address.startswith("/desk/tallies/"):
            self.tally_id = self.address.split("/")[3]
        if self.has_worker and any(each.tag == "progress" for each in self.elements):
            self.newsroom.work()
            self.open(self.address)
        return self

    def read(self, markup):
        """The first form is the step's own. The last deletes the upload."""
        super().read(markup)
        forms = [e for e in self.elements if e.tag == "form"]
        self.form = next((f for f in forms if any(e.tag == "main" for e in f.ancestors())), None)
        fields = (e for e in self.elements if e.tag in ("input", "select"))
        self.inputs = [each for each in fields if self.form in each.ancestors()]
        for box in self.inputs:
            if box["type"] == "checkbox":
                box.attributes.setdefault("value", "on")
        return self

    def abandon(self):
        token = {"csrfmiddlewaretoken": self["csrfmiddlewaretoken"]}
        [address] = [e["action"] for e in self.elements if "abandon" in (e["class"] or "")]
        return self._show(self.client.post(address, token, follow=True))
