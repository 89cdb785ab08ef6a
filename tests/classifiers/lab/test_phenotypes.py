import json
from dataclasses import replace

import pytest

from classifiers.commands import main
from classifiers.errors import InputError
from classifiers.lab.phenotypes import Phenotype, compare_phenotypes, usual_plan
from classifiers.lab.sheets import read_sheet

SMOKING = {"current": "She smokes daily", "former": "She quit tobacco", "never": "Lifelong nonsmoker"}
ROWS = [
    f'{number},"{smoking}. {obesity}.\nSeen on day {number}, again.",{answer},{status}'
    for number, (status, smoking, answer, obesity) in enumerate(
        [(*one, *other) for one in SMOKING.items() for other in [("Y", "She has obesity"), ("N", "No obesity")]] * 6
    )
]
CSV = "\n".join(["id,text,Obesity,Smoking", *ROWS])
SMALL = 'text,Obese\n"One, two",yes\nThree,no\nFour,yes\nFive,no\nSix,\n'


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + SMALL.replace("\n", "\r\n"),
        "Text;Obese\nOne, two;Y\nThree;n\n;\n\nFour; TRUE \nFive;No\nSix;N/A",
        "Ward 4, March\n\nNOTE_TEXT\tObese\t\nOne, two\t1\nThree\t0\nFour\t1\nFive\t0\nSix",
    ],
)
def test_sheets_as_people_save_them(text):
    sheet = read_sheet(text.encode(), "a.csv")
    assert sheet == read_sheet(SMALL.encode(), "a.csv")
    assert sheet.conditions == {"Obese": ["yes", "no", "yes", "no", ""]}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (SMALL.replace("text", "words"), "column called 'text'"),
        (SMALL.replace('"', ""), "row 2 has more cells"),
        (SMALL + '"Seven,no\n', "never closed"),
        (SMALL.replace("no", "yes"), "no condition"),
        (SMALL.replace("Obese", "Obese,obese"), "two columns"),
    ],
)
def test_faults_are_named(text, message):
    with pytest.raises(InputError, match=message):
        read_sheet(text.encode(), "a.csv")


def test_three_models_are_compared_with_confusion_matrices():
    result = compare_phenotypes(read_sheet(CSV.encode(), "a.csv"), replace(usual_plan(), folds=2))
    obesity, smoking = json.loads(json.dumps(result))["conditions"]
    assert [row["method"] for row in obesity["rows"]] == ["glosses+svm", "glosses+forest", "glosses+tree"]
    assert obesity["rows"][0]["confusion"] == [[18, 0], [0, 18]]
    assert smoking["classes"] == list(SMOKING) and smoking["rows"][1]["confusion"][1] == [0, 12, 0]
    assert list(result["skipped"]) == ["id"]


def test_a_published_phenotype_flags_new_text():
    stored = Phenotype.fit(read_sheet(CSV.encode(), "a.csv"), "Obesity", "glosses+forest").as_bytes()
    phenotype = Phenotype.from_bytes(stored)
    assert [phenotype.classify(text) for text in ("She has obesity now.", "No obesity.")] == ["yes", "no"]
    with pytest.raises(InputError, match="damaged"):
        Phenotype.from_bytes(stored[:-40])


def test_the_command(tmp_path, capsys):
    (path := tmp_path / "a.csv").write_text(CSV.replace("text", "Letter"))
    assert main(["compare", str(path), "--models", "svm", "--text-column", "letter"]) == 0
    assert "Smoking: 36 documents. Best: glosses+svm" in capsys.readouterr().out
    assert main(["compare", str(path), "--models", "mix", "--text-column", "letter"]) == 1
