import pytest

from classifiers.reading import facts_of, findings_of, read


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("This 45-year-old woman has a BMI of 41.2.", {"age_years": 45, "sex": "female", "bmi": 41.2}),
        ("67 y/o M, body mass index (BMI) 19", {"age_years": 67, "sex": "male", "bmi": 19}),
        ("71M with gout", {"age_years": 71, "sex": "male"}),
        ("Age: 80  Sex: F", {"age_years": 80, "sex": "female"}),
        ("Twenty-two year old. He is well.", {"age_years": 22, "sex": "male"}),
        ("A 6-month-old boy", {"age_years": 0.5, "sex": "male"}),
        ("Lives with a friend and their 5-year-old son. Goal BMI 25. A 16F catheter.", {}),
        ("Follow up at 6 weeks. Pain for 30 weeks.", {}),
        (
            "A 30-year-old G3P1102 at 39 2/7 weeks delivered a male infant weighing 7 lb 8 oz.",
            {
                "age_years": 30,
                "sex": "female",
                "gravida": 3,
                "para": 2,
                "gestation_weeks": 39,
                "birth_weight_grams": 3402,
            },
        ),
        (
            "Gravida 2, para 1. Ultrasound at 20 weeks' gestation was normal. Admitted at 38w4d.",
            {"sex": "female", "gravida": 2, "para": 1, "gestation_weeks": 38},
        ),
        (
            "Baby boy born at 33 weeks to a 25-year-old G1P0 mother. Birth weight 1,850 g. He did well.",
            {"age_years": 0, "sex": "male", "gestation_weeks": 33, "birth_weight_grams": 1850},
        ),
        ("Varón de 36 años con IMC de 31,5.", {"age_years": 36, "sex": "male", "bmi": 31.5}),
        (
            "Mujer de 29 años, G2P1, gestante de 38 semanas.",
            {"age_years": 29, "sex": "female", "gravida": 2, "para": 1, "gestation_weeks": 38},
        ),
        ("Recién nacido con peso al nacer de 2.100 g.", {"age_years": 0, "birth_weight_grams": 2100}),
    ],
)
def test_facts(text, expected):
    assert {name: fact.value for name, fact in facts_of(read(text))._asdict().items() if fact} == expected


def test_a_fact_points_at_its_tokens():
    document = read("Obese, BMI 41.")
    bmi = facts_of(document).bmi
    assert document.words[bmi.first : bmi.stop] == ["BMI", "41"]


@pytest.mark.parametrize(
    ("text", "kind", "expected"),
    [
        (
            "Left upper lobe mass; both knees hurt.",
            "anatomy",
            [("Left upper lobe", "left"), ("both knees", "bilateral")],
        ),
        ("He left the hospital. Liver is normal.", "anatomy", [("Liver", "")]),
        ("Dolor en la rodilla derecha.", "anatomy", [("rodilla derecha", "right")]),
        (
            "ALLERGIES: Penicillin (rash), sulfa and latex.",
            "allergy",
            [("Penicillin", ""), ("sulfa", ""), ("latex", "")],
        ),
        ("Allergies: NKDA.", "allergy", [("NKDA", "none")]),
        ("Es alérgica a la penicilina.", "allergy", [("penicilina", "")]),
        ("He smokes daily.", "smoking", [("smokes", "current")]),
        ("Former smoker.", "smoking", [("Former smoker", "former")]),
        ("She quit smoking.", "smoking", [("quit smoking", "former")]),
        ("Nonsmoker. His wife has a smoking habit.", "smoking", [("Nonsmoker", "never")]),
        ("Denies tobacco use.", "smoking", [("tobacco use", "denied")]),
        ("Paciente exfumador.", "smoking", [("exfumador", "former")]),
        ("Her mother had breast cancer.", "family_history", [("breast cancer", "")]),
        ("Seen 03/04/24 and July 25, 2006.", "date", [("03/04/24", "2024-03-04"), ("July 25, 2006", "2006-07-25")]),
        ("BP 120/80, 13/13/2020, she may 2 times.", "date", []),
        ("Ingresó el 03/04/2024 y el 5 de mayo.", "date", [("03/04/2024", "2024-04-03"), ("5 de mayo", "--05-05")]),
        ("Weight 160 lbs, height 5'10\".", "weight", [("Weight 160 lbs", "72.57 kg")]),
        ("Weight 160 lbs, height 5'10\".", "height", [("height 5'10\"", "178 cm")]),
        ("Con talla de 1,65 m.", "height", [("talla de 1,65 m", "165 cm")]),
        ("G2P1 at 30 weeks' gestation", "gravida", [("G2P1", "2")]),
    ],
)
def test_findings(text, kind, expected):
    assert [(found.text, found.value) for found in findings_of(read(text)) if found.kind == kind] == expected
