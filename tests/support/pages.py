"""What a report shows."""

import base64
from html.parser import HTMLParser
from xml.etree import ElementTree

from boardlab.experiments.reports import presenter
from boardlab.experiments.storage.stored_run import finished_run


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.links, self.text, self.blocks = [], [], "", []
        self.feed(path.read_text("utf-8"))
        pictures = [link.partition("base64,")[2] for link in self.links if link.startswith("data:image")]
        self.charts = [ElementTree.fromstring(base64.b64decode(picture)) for picture in pictures]

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self.links += [value for name, value in attrs if name in ("src", "srcset", "href")]

    def handle_data(self, data):
        self.text += data
        self.blocks += [data] * (self.tags[-1:] == ["pre"] and bool(data.strip()))


def sentences(run="run"):
    stored = finished_run(run)
    return list(presenter(stored.command).findings(stored.tables))


def shown_charts(run="run"):
    stored = finished_run(run)
    return [chart for chart in presenter(stored.command).charts(stored.tables) if not chart.empty]
