"""The headers under which hospitals' exports name a stay's details."""

import re
import unicodedata
from collections.abc import Mapping, Sequence

Columns = Mapping[str, Sequence[str]]
"""For each field, the headers that may name it, best first."""

_SPELLINGS = {
    "text": "text, note text, document text, report text, summary text, discharge summary text, discharge summary, "
    "discharge note, full text, narrative, summary, note, report, body, content, transcription, document, notes, texto",
    "id": "id, document id, doc id, note id, report id, document number, file name, row id",
    "account": "account, account number, account id, encounter, encounter number, encounter id, visit number, "
    "visit id, stay id, admission id, hadm id, case number, case id, csn, fin, har",
    "patient": "mrn, medical record number, patient id, patient number, patient mrn, subject id, patient",
    "name": "patient name, name, full name",
    "born": "birth date, date of birth, dob, born, birthday",
    "age": "age, age years, patient age, age at admission",
    "sex": "sex, gender, patient sex",
    "admitted": "admission date, admit date, date of admission, admitted, admitted on, admit time, admission",
    "discharged": "discharge date, date of discharge, discharged, discharged on, discharge time, discharge",
    "disposition": "disposition, discharge disposition, discharge status",
    "type": "document type, note type, report type",
    "title": "title, document title",
    "language": "language, lang",
}
DOCUMENT_COLUMNS: Columns = {field: spellings.split(", ") for field, spellings in _SPELLINGS.items()}
DATE_FIELDS = ("born", "admitted", "discharged")
SHORTHAND = {"no": "number", "nr": "number", "num": "number", "nbr": "number", "#": "number", "acct": "account"}
SHORTHAND |= {"dt": "date", "dts": "date", "disch": "discharge", "dc": "discharge", "adm": "admission", "pt": "patient"}
SHORTHAND |= {"dischtime": "dischargetime", "txt": "text"}
LONGEST_HEADER = 80


def header_key(header: str) -> str:
    """The same for "Acct. No", "account_number" and "AccountNumber (required)"."""
    header = re.sub(r"\(.*\)|\[.*\]", "", header[: LONGEST_HEADER + 1])
    words = re.findall(r"[^\W_]+|#", unicodedata.normalize("NFKC", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", header)).lower())
    return "".join(SHORTHAND.get(word, word) for word in words)


class Matcher:
    def __init__(self, columns: Columns) -> None:
        self.keys = {field: [header_key(header) for header in headers] for field, headers in columns.items()}

    def match(self, headers: Sequence[str]) -> dict[str, int]:
        """The position of each field that the headers name."""
        places = {header_key(header): at for at, header in reversed(list(enumerate(headers))) if header.strip()}
        found = {field: [places[key] for key in keys if key in places] for field, keys in self.keys.items()}
        return {field: positions[0] for field, positions in found.items() if positions}
