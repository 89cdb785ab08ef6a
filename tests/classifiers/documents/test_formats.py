import shutil
import zlib

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from fpdf import FPDF
from hypothesis import given
from hypothesis import strategies as st

from classifiers.documents import checked_text, open_document, read_document, read_items
from classifiers.documents.formats import pdf
from classifiers.errors import InputError
from tests.classifiers.documents import files


def lines(text):
    return [" ".join(line.split()) for line in text.splitlines() if line.strip()]


def codes(engine, text):
    return {suggestion.code for suggestion in engine.suggest(text).diagnoses if suggestion.recommended}


@pytest.mark.parametrize("kind", files.EVERY_FORMAT)
def test_every_format_gives_the_same_lines_and_codes_whatever_its_name(engine, kind):
    document = open_document(files.EVERY_FORMAT[kind](), "summary.dat")
    assert (document.format, document.warnings) == (kind, [])
    assert lines(document.text) == lines(files.SUMMARY)
    assert codes(engine, document.text) == codes(engine, files.SUMMARY) != set()


@pytest.mark.parametrize("encoding", ["utf-16", "utf-8-sig", "cp1252", "utf-32"])
def test_case_upload_18_any_usual_encoding(engine, encoding):
    text = "DISCHARGE DIAGNOSES:\nMénière’s disease, left ear."
    assert read_document(text.encode(encoding), "note.txt") == text
    assert "H81.02" in codes(engine, text)


def test_case_upload_19_a_nul_between_two_clean_files(engine):
    batch = files.zipped({"a": "Asthma.", "b": "DISCHARGE DIAGNOSES:\nGout.\0\nHypothyroidism.", "c": "Anemia."})
    documents = [item.document for item in read_items(batch, "batch.zip")]
    assert [len(document.warnings) for document in documents] == [0, 1, 0]
    assert documents[1].text == "DISCHARGE DIAGNOSES:\nGout. \nHypothyroidism."
    assert {"M10", "E03"} <= {code[:3] for code in codes(engine, documents[1].text)}


def test_case_upload_21_unknown_xml_is_refused_uploaded_or_pasted():
    source = '<export><body format="rtf" enc="base64">e1xydGYxIEdvdXQufQ==</body></export>'
    with pytest.raises(InputError, match="unsupported"):
        read_document(source.encode(), "export.xml")
    with pytest.raises(InputError, match="not plain text"):
        checked_text(source)


@pytest.mark.parametrize(
    "text", ["<5 mm nodule.", "<<DRAFT>>\nGout.", "<Name> <MRN>\nGout, BP <120.", "<p 0.05> Gout", "{draft} Gout"]
)
def test_a_note_that_only_looks_like_markup_stays_text(text):
    assert read_document(text.encode(), "note") == checked_text(text) == text


def test_a_sentence_survives_a_page_break_with_its_running_footer():
    class Printer(FPDF):
        def footer(self):
            self.text(10, 290, f"Ward 4 - Page {self.page_no()} of 2")

    story = " ".join(f"on day {day} there was no sign of pneumonia" for day in range(150))
    assert lines(read_document(files.pdf(story, Printer()), "a.pdf")) == ["Ward 4 -", story]


@pytest.mark.skipif(not shutil.which("tesseract"), reason="needs Tesseract")
def test_a_scan_is_read_with_a_warning(engine):
    document = open_document(files.scan(), "scan.pdf")
    assert "OCR" in document.warnings[0]
    assert {"K85", "E03"} <= (found := {code[:3] for code in codes(engine, document.text)})
    assert not found & {"J18", "I26"}


def test_without_tesseract_a_scan_is_refused_by_name(monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(InputError, match=r"scan\.pdf is a scanned PDF.*Tesseract"):
        pdf.read(files.scan(), "scan.pdf", None)


def test_word_tables_headers_and_tracked_changes():
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "MRN 77"
    label, value = document.add_table(1, 2).rows[0].cells
    label.text, value.text = "Principal diagnosis", "Gout"
    paragraph = document.add_paragraph("Has ")
    paragraph.add_run("sepsis").font.strike = True
    for change, text in (("del", "<w:delText>cancer</w:delText>"), ("ins", "<w:t>asthma</w:t>")):
        paragraph._p.append(parse_xml(f"<w:{change} {nsdecls('w')}><w:r>{text}</w:r></w:{change}>"))
    assert lines(read_document(files.saved(document), "a")) == ["MRN 77", "Principal diagnosis: Gout", "Has asthma"]


@pytest.mark.parametrize(
    "source",
    [
        rb"{\rtf1 \trowd\cellx1\cellx2 Principal diagnosis\cell Gout\cell\row Has {\deleted cancer}asthma}",
        b"<table><tr><th>Principal diagnosis<td><p>Gout</table><script>x</script>Has <del>cancer</del>\n asthma",
    ],
)
def test_tables_and_retracted_text_read_alike_in_rtf_and_html(source):
    assert lines(read_document(source, "a")) == ["Principal diagnosis: Gout", "Has asthma"]


def test_column_headers_do_not_open_a_section():
    page = b"<h2>Family history</h2><table><tr><th>Diagnosis<th>Relative<tr><td>Stroke<td>Father</table>"
    assert "Diagnosis\tRelative" in read_document(page, "a")


def locked_pdf():
    printer = FPDF()
    printer.set_encryption(owner_password="a", user_password="b")
    return files.pdf(printer=printer)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: files.pdf()[:300], "damaged"),
        (lambda: files.word()[:900], "damaged"),
        (lambda: files.rtf()[:90], "cut short"),
        (lambda: files.ccda()[:900], "not well-formed"),
        (lambda: files.pdf(""), "is empty"),
        (locked_pdf, "password"),
        (lambda: b"\xd0\xcf\x11\xe0 old", "Save it as DOCX"),
        (lambda: b"a" * 2_000_001, "limit is 2,000,000"),
        (lambda: bytes(50 * 2**20 + 1), "limit of 50 MB"),
    ],
)
def test_an_unreadable_file_is_refused_by_name(make, message):
    with pytest.raises(InputError, match=f"^bad.* .*{message}|^bad {message}"):
        read_document(make(), "bad")


def test_a_pdf_that_unpacks_past_the_memory_cap_is_refused_and_the_next_is_read():
    packer = zlib.compressobj(1)
    block = packer.compress(b"q Q " * 2**22) + packer.flush(zlib.Z_FULL_FLUSH)
    stream = block + block[2:] * 80
    bomb = (
        b"%%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj 2 0 obj<</Type/Pages/Count 1/Kids[3 0 R]>>endobj\n"
        b"3 0 obj<</Type/Page/Parent 2 0 R/Contents 4 0 R>>endobj\n4 0 obj<</Filter/FlateDecode/Length %d>>stream\n"
        b"%s\nendstream endobj\ntrailer<</Root 1 0 R>>"
    ) % (len(stream), stream)
    with pytest.raises(InputError, match="memory"):
        read_document(bomb, "bomb.pdf")
    assert "pancreatitis" in read_document(files.pdf(), "a.pdf")


SAMPLES = [make() for make in files.EVERY_FORMAT.values()]


@given(st.sampled_from(SAMPLES), st.integers(0, 3000), st.integers(0, 40), st.binary(max_size=8))
def test_a_damaged_file_gives_storable_text_or_a_message(data, at, cut, noise):
    items = list(read_items(data[:at] + noise + data[at + cut :], "file"))
    assert items
    for item in items:
        assert "file" in str(item.error) if item.error else item.document.text.strip()
        assert item.error or "\0" not in item.document.text
