"""Reading the web app: in a browser, or as HTML over plain HTTP."""

import re
from html.parser import HTMLParser
from urllib.parse import urlencode

from playwright.sync_api import expect

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
_RAW = re.compile(r"[a-z]+_[a-z_]+|\b[a-z]{3,}\.[a-z]{3,}|[{}]|\b(?:True|False|null)\b")
"""What looks like the name of a field, or like JSON."""
_SPOKEN = ("aria-label", "title", "placeholder")


def sheet(page, name):
    return page.locator("main").get_by_role("article", name=name, exact=True)


def pool(page, name, gauge):
    return sheet(page, name).locator(f"[data-pool={gauge}] .why")


def entry(page, seq):
    return page.locator(f"#entry-{seq}")


def dialog(page):
    return page.get_by_role("dialog")


def button(scope, name):
    return scope.get_by_role("button", name=name, exact=True)


def field(page, label):
    return dialog(page).get_by_label(label, exact=True)


def settle(page):
    """Waits until the form has been drawn again from what it now holds."""
    expect(page.locator("#command:not([aria-busy])")).to_be_visible()


def send(page):
    page.locator("#send").click()
    expect(dialog(page)).to_be_hidden()


def open_sheet(page, name):
    button(sheet(page, name), name).click()
    expect(dialog(page).get_by_role("region", name="Items")).to_be_visible()


def page_to_print(page):
    return page.get_by_role("link", name="Page to print").evaluate("link => link.href")


def pages_in(pdf):
    return len(re.findall(rb"/Type /Page\b", pdf))


class Html(HTMLParser):
    """`words` are all that a person reads or hears, and `sent` what its form would send."""

    def __init__(self, source):
        super().__init__()
        self.words, self.sent, self.tags, self._open = "", [], [], None
        self.feed(source)

    def handle_starttag(self, tag, attributes):
        found = dict(attributes)
        self.tags.append((tag, found))
        self.words += " ".join(f" {found[name]} " for name in _SPOKEN if found.get(name))
        unticked = found.get("type") in ("checkbox", "radio") and "checked" not in found
        if tag == "input" and "name" in found and not unticked:
            self.sent.append([found["name"], found.get("value") or ""])
        elif tag in ("select", "textarea"):
            self.sent.append([found["name"], None])
            self._open = tag
        elif tag == "option" and self._open and ("selected" in found or self.sent[-1][1] is None):
            self.sent[-1][1] = found["value"]

    def handle_endtag(self, tag):
        self._open = None if tag == self._open else self._open

    def handle_data(self, text):
        if self._open == "textarea":
            self.sent[-1][1] = text.removeprefix("\n")
        self.words += text.replace("\u00a0", " ") + " "

    def raw_names(self):
        """Each with the words around it."""
        words = " ".join(self.words.split())
        return [words[max(0, one.start() - 60) : one.end() + 20] for one in _RAW.finditer(words)]

    def buttons(self):
        return [
            found["hx-get"] for tag, found in self.tags if tag == "button" and "hx-get" in found
        ]


class Reader:
    """A signed-in member, through any HTTP client that keeps cookies."""

    def __init__(self, client, participant):
        self.client = client
        self.csrf = csrf_in(client.get(f"/join/{participant.id}"))
        self.base = ""
        self.joined = self.post(f"/join/{participant.id}", token=participant.token)
        self.base = self.joined.headers["hx-redirect"]
        self.csrf = csrf_in(self.get("/settings"))

    def get(self, path="", /, **query):
        address = self.base + path.removeprefix(self.base)
        return self.client.get(address + (f"?{urlencode(query, doseq=True)}" if query else ""))

    def page(self, path="", /, **query):
        answer = self.get(path, **query)
        assert answer.status_code == 200, Html(answer.text).words
        return Html(answer.text)

    def post(self, path, form=None, /, **fields):
        """Sends a form as it was drawn, but for `fields`."""
        pairs = [tuple(pair) for pair in (form.sent if form else ()) if pair[0] not in fields]
        return self.client.post(
            self.base + path,
            content=urlencode([*pairs, *fields.items()], doseq=True),
            headers={
                "content-type": "application/x-www-form-urlencoded",
                "x-csrf-token": self.csrf,
                "hx-request": "true",
            },
        )


def csrf_in(answer):
    return re.search('name="csrf-token" content="([0-9a-f]+)"', answer.text)[1]
