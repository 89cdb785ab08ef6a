from html.parser import HTMLParser

from hypothesis import given
from hypothesis import strategies as st

from coding_assistant.charts.highlights import Highlight, marked_up


class Characters(HTMLParser):
    """Each character of the page's text, with the codes that mark it."""

    def __init__(self, html):
        super().__init__()
        self.codes, self.found = set(), []
        self.feed(html.replace("\r\n", "\n").replace("\r", "\n"))  # As a browser does, before it parses.
        self.close()

    def handle_starttag(self, tag, attributes):
        assert tag in ("mark", "br")
        if tag == "mark":
            self.codes = set(dict(attributes)["data-codes"].split())

    def handle_endtag(self, tag):
        self.codes = set()

    def handle_data(self, data):
        self.found += [(character, self.codes) for character in data]


POSITIONS = st.integers(0, 40)


@given(
    text=st.text("ab <>&\"'#;\r\n🙂ﬁé", max_size=30),
    offset=st.integers(0, 10),
    highlights=st.lists(
        st.builds(Highlight, POSITIONS, POSITIONS, st.sampled_from(["I10", "E11.9", "R05"])), max_size=6
    ),
)
def test_the_page_holds_the_exact_text_and_marks_exactly_the_evidence(text, offset, highlights):
    assert Characters(marked_up(text, offset, highlights)).found == [
        (character, {code for start, end, code in highlights if start <= at < end})
        for at, character in enumerate(text, offset)
    ]


def test_shared_words_list_the_better_code_first():
    html = marked_up("heart failure", 0, [Highlight(6, 13, "I50.9"), Highlight(0, 13, "I11.0")])
    assert 'data-codes="I50.9 I11.0">failure<' in html
