"""Published sites as their readers see them, and runs that fill every kind of page."""
import hashlib
import html.parser
import json
import random
import re
import urllib.parse

from harness import record

MARKUP = "</script><img src=x onerror=alert(1)>"
ODD_NAMES = [MARKUP, "../x", "=1+1", "模型 A"]


def slug(name):
    """The rule of docs/site.md, but for reserved names."""
    stem = re.sub(r"[^a-zA-Z0-9]+", lambda gap: gap[0][0] if gap[0][0] in "._" else "-", name)
    stem = stem.lower().lstrip("._-")[:48].rstrip("._-")
    digest = hashlib.sha256(name.encode()).hexdigest()[:12]
    return name if stem == name else f"{stem or 'x'}--{digest}"


def card(result, ending="html"):
    return f"benchmarks/{slug(result['benchmark'])}/agents/{slug(result['agent'])}.{ending}"


def contents(site):
    """The public files, by path."""
    return {str(path.relative_to(site)): path.read_bytes() for path in site.rglob("*")
            if path.is_file() and ".relix" not in path.parts}


def load(path):
    return json.loads(path.read_text())


def text_of(path):
    return html.unescape(re.sub(r"<[^>]*>", "", path.read_text()))


def odd_runs():
    """Full, partial and unranked results, with odd text in every field that a page shows."""
    draw = random.Random(1)
    for place, name in enumerate(ODD_NAMES):
        agent = {"name": name, "provider": MARKUP, "released": f"202{place}-06-01",
                 "settings": {"reasoning_effort": MARKUP}}
        for task in range(3 if name == "../x" else 12):
            for trial in range(4):
                yield record(
                    f"{ODD_NAMES[task % 4]}{task}", trial, draw.random() < 0.6, agent=agent,
                    benchmark=MARKUP, condition="fault" if trial == 3 else "baseline",
                    variant=MARKUP if trial == 3 else None, tags={MARKUP: ODD_NAMES[task % 2]},
                    confidence=None if name == "=1+1" else draw.random(),
                    actions=draw.choices(ODD_NAMES, k=3), resources={"cost_usd": draw.random()},
                    violations=[{"constraint": MARKUP, "severity": "high", "evidence": "private"}]
                    if task == 1 else [])


class Page(html.parser.HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.ids, self.links, self.attributes, self.open = [], [], set(), []
        self.feed(text)
        assert self.open == []

    def handle_startendtag(self, tag, attributes):
        self.ids += [value for name, value in attributes if name == "id"]
        self.links += [value for name, value in attributes if name in ("href", "src")]
        self.attributes.update(name for name, _ in attributes)

    def handle_starttag(self, tag, attributes):
        self.handle_startendtag(tag, attributes)
        if tag not in ("meta", "link", "img", "input", "br"):
            self.open.append(tag)

    def handle_endtag(self, tag):
        assert self.open.pop() == tag


def check_links(site):
    """Every link is relative and finds a file and anchor of the site; every file is linked."""
    files = contents(site)
    pages = {path: Page(text.decode()) for path, text in files.items() if path.endswith(".html")}
    linked = set()
    for path, page in pages.items():
        assert len(page.ids) == len(set(page.ids)), path
        assert not [name for name in page.attributes if name == "style" or name.startswith("on")]
        for link in set(page.links):
            url = urllib.parse.urlsplit(urllib.parse.urljoin(f"file:///under/{path}", link))
            target = url.path.removeprefix("/under/")
            assert not url.netloc and target in files, (path, link)
            assert not url.fragment or url.fragment in pages[target].ids, (path, link)
            linked.add(target)
    assert linked == set(files)
