"""One model-written summary of a fictional patient, saved in every format."""

import base64
import json
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import docx
import pypdfium2
from fpdf import FPDF

DIAGNOSES = ["Acute pancreatitis.", "Ménière's disease, left ear.", "Hypothyroidism."]
COURSE = (
    "She came in with two days of pain and improved with fluids and rest. Imaging of the chest and abdomen showed no "
    "evidence of pneumonia, cholecystitis or pulmonary embolism, and she went home on the third day."
)
SUMMARY = "\n".join(
    ["DISCHARGE DIAGNOSES:", *(f"{n}. {line}" for n, line in enumerate(DIAGNOSES, 1)), "", "HOSPITAL COURSE:", COURSE]
)
LIST = "".join(f"<li>{line}</li>" for line in DIAGNOSES)
HTML = (
    f"<html><head><title>x</title></head><h2>DISCHARGE DIAGNOSES:</h2><ol>{LIST}</ol><h2>HOSPITAL COURSE:</h2>{COURSE}"
)


def encoded(data):
    return base64.b64encode(data).decode()


def zipped(files):
    packed = BytesIO()
    with ZipFile(packed, "w", ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return packed.getvalue()


def pdf(text=SUMMARY, printer=None):
    printer = printer or FPDF()
    printer.add_page()
    printer.set_font("Helvetica", size=12)
    printer.multi_cell(0, 6, text, align="L")
    return bytes(printer.output())


def scan(text=SUMMARY):
    printer = FPDF()
    printer.add_page()
    printer.image(pypdfium2.PdfDocument(pdf(text))[0].render(scale=3, grayscale=True).to_pil(), 0, 0, 210)
    return bytes(printer.output())


def saved(document):
    document.save(file := BytesIO())
    return file.getvalue()


def word():
    document = docx.Document()
    document.add_heading("DISCHARGE DIAGNOSES:")
    for line in DIAGNOSES:
        document.add_paragraph(line, "List Number")
    document.add_heading("HOSPITAL COURSE:")
    document.add_paragraph(COURSE)
    return saved(document)


def rtf():
    items = "".join(rf"{{\listtext\pard\plain {n}.\tab}}{line}\par " for n, line in enumerate(DIAGNOSES, 1))
    return rf"{{\rtf1\ansi DISCHARGE DIAGNOSES:\par {items}\par HOSPITAL COURSE:\par {COURSE}}}".encode("cp1252")


def ccda(body=None):
    sections = f"""<structuredBody><component><section><title>DISCHARGE DIAGNOSES</title>
      <text><list listType="ordered">{LIST.replace("li>", "item>")}</list></text></section></component>
      <component><section><title>HOSPITAL COURSE</title><text>{COURSE}</text></section></component></structuredBody>"""
    return f"""<?xml version="1.0"?><ClinicalDocument xmlns="urn:hl7-org:v3"><id root="1.2" extension="D2"/>
    <code displayName="Discharge summary"/><title>Summary</title>
    <recordTarget><patientRole>
    <id root="2.16.840.1.113883.4.1" extension="900-11-2222"/><id root="1.3" extension="M77"/>
    <patient><name><given>Ana</given><family>Peña</family></name><administrativeGenderCode code="F"/>
    <birthTime value="19500102"/></patient></patientRole></recordTarget>
    <relatedDocument typeCode="RPLC"><parentDocument><id root="1.2" extension="D1"/></parentDocument></relatedDocument>
    <componentOf><encompassingEncounter><id root="1.4" extension="A9"/><dischargeDispositionCode code="01"/>
    <effectiveTime><low value="202603221030-0500"/><high value="20260325"/></effectiveTime>
    </encompassingEncounter></componentOf><component>{body or sections}</component></ClinicalDocument>""".encode()


PATIENT = {
    "resourceType": "Patient",
    "id": "p",
    "identifier": [{"system": "http://hl7.org/fhir/sid/us-ssn", "value": "900-11-2222"}, {"value": "M77"}],
    "name": [{"given": ["Ana"], "family": "Peña"}],
    "gender": "female",
    "birthDate": "1950-01-02",
}
ENCOUNTER = {
    "resourceType": "Encounter",
    "id": "e",
    "identifier": [{"value": "A9"}],
    "period": {"start": "2026-03-22T10:30:00-05:00", "end": "2026-03-25"},
    "hospitalization": {"dischargeDisposition": {"coding": [{"code": "01"}]}},
}
COMPOSITION = {
    "resourceType": "Composition",
    "subject": {"reference": "Patient/p"},
    "encounter": {"reference": "Encounter/e"},
    "section": [
        {"title": "DISCHARGE DIAGNOSES", "text": {"div": f"<div><ol>{LIST}</ol></div>"}},
        {"title": "HOSPITAL COURSE", "text": {"div": f"<div>{COURSE}</div>"}},
    ],
}


def reference(data, **fields):
    return {"resourceType": "DocumentReference", "content": [{"attachment": {"data": encoded(data)}}], **fields}


def bundle(*resources, kind="document"):
    entries = [{"resource": resource} for resource in resources]
    return json.dumps({"resourceType": "Bundle", "type": kind, "entry": entries}).encode()


def mdm(event="T02", observations=None, parent=""):
    observations = observations or [f"TX|||{line}" for line in SUMMARY.split("\n")]
    segments = [
        f"MSH|^~\\&|A|B|C|D|20260325||MDM^{event}|1|P|2.5",
        "PID|1||M77^^^H^MR||Peña^Ana||19500102|F" + "|" * 10 + "A9|900-11-2222",
        "PV1|1|I" + "|" * 34 + "01" + "|" * 8 + "202603221030|20260325",
        "TXA|1|DS" + "|" * 10 + f"D2|{parent}",
        *(f"OBX|{number}|{value}||||||F" for number, value in enumerate(observations, 1)),
    ]
    return "\r".join([*segments, ""]).encode()


EVERY_FORMAT = {
    "text": SUMMARY.encode,
    "pdf": pdf,
    "docx": word,
    "rtf": rtf,
    "html": HTML.encode,
    "ccda": ccda,
    "fhir": lambda: bundle(COMPOSITION, PATIENT, ENCOUNTER),
    "hl7v2": mdm,
}
