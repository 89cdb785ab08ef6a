"""National lists. The tiny lists here are model-written, and laid out like published ones."""

import gzip
import json

import pytest
from openpyxl import Workbook

from classifiers import Engine
from classifiers.commands import main
from classifiers.errors import InputError
from classifiers.terminology import code_set_names, import_release, list_releases, open_code_set, remove_release
from classifiers.terminology.search import search

FRENCH = [
    ("E11", "Diabète de type 2"),
    ("E119", "Diabète de type 2, sans complication"),
    ("I10", "Hypertension primitive"),
    ("I50", "Insuffisance du cœur"),
    ("I509", "Insuffisance du cœur, sans précision"),
    ("N189", "Maladie chronique du rein, sans précision"),
    ("A220", "Charbon de la peau"),
    ("Z370", "Naissance d'un seul enfant vivant"),
]
CHINESE = """code,disease
I10,高血压(原发性)
I10xx02,高血压
I10xx05,高血压3级
Q00.001,无脑儿
B01.802+N08.0*,水痘肾炎
M814000/3,腺癌
"""
CLAML = """<?xml version="1.0" encoding="UTF-8"?><!DOCTYPE ClaML SYSTEM "ClaML.dtd"><ClaML version="2.0.0">
<ModifierClass modifier="M" code=".0"><Rubric kind="preferred"><Label>with coma</Label></Rubric></ModifierClass>
<ModifierClass modifier="M" code=".9">
<Rubric kind="preferred"><Label>without complications</Label></Rubric></ModifierClass>
<Class code="E10-E14" kind="block"><SubClass code="E11"/><ModifiedBy code="M"/>
<Rubric kind="preferred"><Label>Diabetes</Label></Rubric></Class>
<Class code="E11" kind="category"><SuperClass code="E10-E14"/>
<Rubric kind="preferred"><Label>Type 2 diabetes</Label></Rubric></Class>
<Class code="E12" kind="category"><SuperClass code="E10-E14"/><ExcludeModifier code="M"/>
<Rubric kind="preferred"><Label>Tropical diabetes<Reference>E46</Reference></Label></Rubric>
<Rubric kind="inclusion">
<Label><Fragment>diabetes:</Fragment><Fragment>of the hungry</Fragment></Label></Rubric></Class>
</ClaML>"""

pytestmark = pytest.mark.usefixtures("own_home")


def table(separator=",", header="code{0}libellé\n"):
    return header.format(separator) + "".join(f'{code}{separator}"{title}"\n' for code, title in FRENCH)


@pytest.fixture
def imported(tmp_path):
    def run(content, file="liste.csv", **options):
        (tmp_path / file).write_bytes(content if isinstance(content, bytes) else content.encode())
        (release,) = import_release(tmp_path / file, **options)
        return open_code_set(release.name)

    return run


def titles(code_set):
    return {code.code.replace(".", ""): code.title for code in code_set.diagnoses}


@pytest.mark.parametrize(
    "content",
    [
        table(),
        table(header=""),
        table(";").replace("\n", "\r\n").encode("cp1252"),
        table("\t").encode("utf-16"),
        "\ufeffCIM-10, édition locale\n\n" + table("|") + "\n||\n",
        gzip.compress(table().encode()),
        "title,parent,code\n"
        + "".join(f'"{title}",{code[0]}00-{code[0]}99,{code.lower()}\n' for code, title in FRENCH),
    ],
    ids=["plain", "headless", "excel", "utf-16", "titled", "gzip", "reordered"],
)
def test_a_table_is_read_however_it_is_saved(imported, content):
    code_set = imported(content)
    assert (code_set.name, code_set.language, titles(code_set)) == ("liste", "fr", dict(FRENCH))


def test_a_workbook_is_read(tmp_path):
    book = Workbook()
    for row in FRENCH:
        book.active.append(row)
    book.save(tmp_path / "liste.xlsx")
    import_release(tmp_path / "liste.xlsx")
    assert titles(open_code_set("liste")) == dict(FRENCH)


def test_atihs_flags_say_which_codes_are_complete(imported):
    rows = "S720,3,N,3,FR.,Fracture du col\nS7200,0,O,0,FR.,Fracture fermée du col\nS7201,0,O,0,FR.,Fracture ouverte\n"
    code_set = imported("code,type,ssr,psy,short,long\nN180,3,N,3,X,*** SU10 *** Ancien\n" + rows)
    assert [(code.code, code.billable) for code in code_set.diagnoses] == [
        ("S72.0", False),
        ("S72.00", True),
        ("S72.01", True),
    ]
    assert code_set.from_icd10cm("S72.002A") == ["S72.00"]


def test_claml_with_modifiers_and_inclusions(pack):
    import_release(pack({"readme.txt": "Notes", "icd10.xml": CLAML}), name="WHO")
    code_set = open_code_set("who")
    assert [code.code for code in code_set.diagnoses if code.billable] == ["E11.0", "E11.9", "E12"]
    assert code_set.diagnoses.get("e110").title == "Type 2 diabetes, with coma"
    assert code_set.diagnoses.get("E12").title == "Tropical diabetes"
    assert code_set.diagnoses.block("E11.9") == ("E10-E14", "Diabetes")
    assert search(code_set, "hungry")[0].code == "E12"


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("name,age\nAnn,3\n", {}, "holds no code-set file"),
        ("code,title\nA00,Cholera\nA01,\n", {}, "row 3: A01 has no title"),
        ("code,title\nA00,Cholera\nA01,Typhoid\nA00.9,Cholera, unspecified\n", {}, "row 4.*quotation marks"),
        (CLAML[:-20], {}, "not well-formed"),
        (gzip.compress(table().encode())[:-20], {}, "damaged"),
        (table(), {"name": "icd10cm"}, "built-in"),
        (table(), {"name": "../up"}, "up to 20 letters"),
        (table(), {"language": "xx"}, "Choose from: en, es, fr, zh"),
    ],
    ids=range(8),
)
def test_a_bad_list_is_refused_and_nothing_is_stored(imported, content, options, message):
    with pytest.raises(InputError, match=message):
        imported(content, **options)
    assert code_set_names() == ["icd10cm", "icd9cm"]


def test_a_list_is_listed_replaced_and_removed(imported):
    imported(table())
    assert titles(imported("A00,Choléra\n", language="fr")) == {"A00": "Choléra"}
    release = list_releases()[-1]
    assert (code_set_names()[2:], release.parts) == (["liste"], ("national list (fr)",))
    remove_release(release.name, release.release)
    assert "liste" not in code_set_names()


def test_the_first_stored_format_opens(own_home):
    folder = own_home / "code-sets" / "lists-v1"
    folder.mkdir(parents=True)
    (folder / "old.2026-01.fr.0.json.gz").write_bytes(gzip.compress(b'[["A00", "Cholera", null, []]]'))
    assert open_code_set("old").assignable("a00")


def test_french_is_coded_in_the_lists_own_codes(imported):
    code_set = imported(table())
    text = (
        "Diagnostics :\n1. Charbon de la peau\n2. HTA\n3. DT2\n4. Insuffisance rénale chronique\n5. Goutte\nIMC à 35."
    )
    coding = Engine.default("liste").suggest(text)
    # ICD-10-CM would give I12.9, E11.22, M10.9 and Z68.35, which this list lacks.
    assert {each.code for each in coding.diagnoses if each.recommended} == {"A22.0", "I10", "E11.9", "N18.9"}
    assert all(each.code in code_set.diagnoses for each in coding.diagnoses)
    birth = Engine.default("liste").suggest("Patiente à 39 SA. Accouchement par voie basse.")
    assert [each.code for each in birth.diagnoses] == ["Z37.0"]
    assert [search(code_set, query)[0].code for query in ("coeur insuf", "HTA", "heart failure")] == [
        "I50.9",
        "I10",
        "I50.9",
    ]


def test_chinese_is_cut_and_coded_by_the_lists_terms(imported):
    code_set = imported(CHINESE.encode("gb18030"), "编码.csv")
    assert (code_set.name, code_set.diagnoses.canonical("i10XX02")) == ("icd10-zh", "I10xx02")
    coding = Engine.default("icd10-zh").suggest("出院诊断：1.无脑儿 2.高血压3级 3.水痘肾炎 4.腺癌")
    found = {each.code: each.evidence[0].text for each in coding.diagnoses if each.recommended}
    assert found == {"Q00.001": "无脑儿", "I10xx05": "高血压3级", "B01.802+N08.0*": "水痘肾炎"}
    assert Engine.default("icd10-zh").suggest("Diagnosis: hypertension.").principal == "I10xx02"
    assert [search(code_set, query)[0].code for query in ("脑", "B01.802+N08.0*")] == ["Q00.001", "B01.802+N08.0*"]


def test_the_commands_import_train_and_suggest(tmp_path, capsys):
    (tmp_path / "a.csv").write_text(table(), encoding="utf-8")
    assert main(["codes", "import", str(tmp_path / "a.csv"), "--name", "cim", "--language", "fr"]) == 0
    assert "national list (fr)" in capsys.readouterr().out
    cases = [("Pustule maligne du berger", "A220"), ("HTA", "I10")] * 10
    lines = [
        {"id": n, "text": f"Diagnostic : {words}. Lit {n}.", "diagnoses": [code]}
        for n, (words, code) in enumerate(cases)
    ]
    (tmp_path / "c.jsonl").write_text("\n".join(map(json.dumps, lines)))
    assert main(["train", str(tmp_path / "c.jsonl"), "--out", str(tmp_path / "model"), "--code-set", "cim"]) == 0
    capsys.readouterr()
    assert main(["suggest", str(tmp_path / "c.jsonl"), "--model", str(tmp_path / "model"), "--json"]) == 0
    assert json.loads(capsys.readouterr().out.splitlines()[0])["diagnoses"][0]["code"] == "A22.0"
