from html.parser import HTMLParser

from hypothesis import given
from hypothesis import strategies as st

from coding_assistant.charts.passages import PASSAGE_LENGTH, cuts, passages
from coding_assistant.charts.query_drafts import sentences_around

TEXTS = st.text("ab <>&\"'#;.\r\n🙂ﬁé", min_size=1, max_size=60)


def as_parsed(html):
    found, parser = [], HTMLParser()
    parser.handle_data = found.append
    parser.feed(html.replace("\r\n", "\n").replace("\r", "\n"))  # As a browser does, before it parses.
    parser.close()
    return "".join(found)


@given(TEXTS)
def test_the_page_holds_the_exact_text(text):
    assert "".join(as_parsed(passage.html) for passage in passages(text, 7, [])) == text


@given(TEXTS, st.integers(1, 12))
def test_cuts_cover_the_text_and_split_no_line_ending(text, length):
    pieces = list(cuts(text, length))
    assert "".join(text[start:end] for start, end in pieces) == text
    assert all(0 < end - start <= length + 1 and text[end - 1 : end + 1] != "\r\n" for start, end in pieces)


def test_a_finding_across_a_cut_is_in_both_passages():
    text = "x" * (PASSAGE_LENGTH - 8) + " heart\nfailure"
    finding = [len(text) - 13, len(text), "diagnosis", "denied"]
    found = [passage.findings for passage in passages(text, 0, [[0, 1, "fact", ""], finding])]
    assert found == [f"0 1 fact ,{' '.join(map(str, finding))}", " ".join(map(str, finding))]


def test_a_query_quotes_whole_sentences_once():
    text = "She is well. Probably not sepsis or\nshock. Home."
    assert [quote.text for quote in sentences_around(text, [(26, 32), (36, 41)])] == ["Probably not sepsis or\nshock."]
