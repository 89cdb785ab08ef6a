import json
from dataclasses import asdict

import pytest

from classifiers.corpus import Record
from classifiers.errors import InputError
from classifiers.lab.standardisation import propose_groups, standardised


def groups_of(engine, *wordings):
    return propose_groups([Record(n, "She is well.", diagnoses=[one]) for n, one in enumerate(wordings)], engine)


@pytest.mark.parametrize(
    ("wordings", "code"),
    [
        (["placenta previa", "State of placenta previa", "Placenta praevia"], "O44.00"),
        (["T2DM", "Diabetes mellitus, type II", "type 2 diabetes"], "E11.9"),
        (["HTN", "hypertention", "high blood pressure"], "I10"),
    ],
)
def test_wordings_of_one_diagnosis_get_one_code(engine, wordings, code):
    (group,) = groups_of(engine, *wordings, wordings[1], "I10")
    assert next(iter(group.wordings.items())) == (wordings[1], 2)
    assert (
        set(group.wordings) == set(wordings) and json.loads(json.dumps(asdict(group)))["proposals"][0]["code"] == code
    )


@pytest.mark.parametrize(
    "wordings",
    [
        ("type 1 diabetes mellitus", "type 2 diabetes mellitus"),
        ("left zorbic flanging of the knee", "right zorbic flanging of the knee"),
        ("congestive heart failure", "no congestive heart failure"),
        ("breast cancer", "family history of breast cancer"),
    ],
)
def test_small_words_keep_diagnoses_apart(engine, wordings):
    assert len(groups_of(engine, *wordings)) == 2


def test_unknown_wordings_are_grouped_by_similarity(engine):
    groups = groups_of(engine, "zorbic flanging", "Flanging, zorbic", "quuxoid", "???")
    assert [(len(group.wordings), group.proposals) for group in groups] == [(2, []), (1, []), (1, [])]


def test_gestational_age_and_parity_are_never_labels(engine):
    computed = ["Intrauterine pregnancy at 28+2 weeks", "39 weeks gestation", "G3P1", "gravida 2 para 0"]
    first, second = groups_of(engine, *computed, "Preeclampsia, 34 weeks gestation")
    assert first.computed and list(first.wordings) == computed and not first.proposals
    assert not second.computed and second.proposals[0]["code"].startswith("O14")


def test_confirmed_codes_replace_the_wordings(engine):
    record = Record(1, "text", principal="HTN", diagnoses=["HTN", "high blood pressure", "G3P1", "e119"])
    (changed,) = standardised([record], {"HTN": "i10", "high blood pressure": "I10"}, engine.code_set)
    assert (changed.principal, changed.diagnoses) == ("I10", ["I10", "E11.9"])
    with pytest.raises(InputError, match="not a code"):
        standardised([record], {"HTN": "I1000"}, engine.code_set)
