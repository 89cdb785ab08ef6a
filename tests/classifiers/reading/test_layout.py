import textwrap

import pytest

from classifiers.reading import read


def written(document, sentence):
    return " ".join(document.text[document.starts[sentence.first] : document.ends[sentence.stop - 1]].split())


def sentences(text):
    document = read(text)
    return [written(document, sentence) for sentence in document.sentences if not sentence.heading]


def sentence_with(text, word):
    document = read(text)
    return document.sentences[document.sentence_of[document.words.index(word)]]


@pytest.mark.parametrize(
    ("heading", "kind"),
    [
        ("PRINCIPAL DIAGNOSIS:", "principal"),
        ("Discharge Diagnoses", "diagnoses"),
        ("discharge diagnosis(es):", "diagnoses"),
        ("## Final diagnoses", "diagnoses"),
        ("**Postoperative Diagnosis:**", "diagnoses"),
        ("AXIS III:", "diagnoses"),
        ("Other significant diagnoses:", "secondary"),
        ("Problem List", "secondary"),
        ("DIAGNOSES ON ADMISSION:", "admission"),
        ("Reason for hospitalization:", "complaint"),
        ("CLINICAL HISTORY:", "complaint"),
        ("HPI:", "present_illness"),
        ("Past Medical/Surgical History:", "past_history"),
        ("PSH:", "surgical_history"),
        ("Family Hx:", "family_history"),
        ("SOCIAL HISTORY", "social_history"),
        ("Allergies/Adverse Reactions:", "allergies"),
        ("Medications prior to admission:", "home_medications"),
        ("MEDICATIONS AT DISCHARGE:", "discharge_medications"),
        ("ROS:", "review_of_systems"),
        ("Discharge Physical Exam:", "examination"),
        ("NOTEWORTHY BLOOD RESULTS:", "results"),
        ("Surgical Pathology:", "pathology"),
        ("II. OPERATIONS PERFORMED:", "procedures"),
        ("HISTORY AND HOSPITAL COURSE:", "course"),
        ("Assessment & Plan:", "assessment"),
        ("A/P:", "assessment"),
        ("Follow-up:", "instructions"),
        ("Condition at discharge:", "condition"),
        ("JUICIO CLÍNICO:", "diagnoses"),
        ("Diagnóstico principal:", "principal"),
        ("Antecedentes personales", "past_history"),
        ("Tratamiento al alta:", "discharge_medications"),
    ],
)
def test_headings(heading, kind):
    document = read(f"{heading}\nGout")
    assert [section.kind for section in document.sections] == [kind]
    assert [sentence.heading for sentence in document.sentences] == [True, False]


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("DIAGNOSES: ASTHMA. HOSPITAL COURSE: Gout", "course"),
        ("COMPLICATIONS: None   FINAL DIAGNOSIS: Gout", "diagnoses"),
        ("Discharge diagnosis - Gout", "diagnoses"),
        ("Discharge Diagnosis:\nPrimary:\nGout", "principal"),
        ("Admission Diagnosis:\nPrimary:\nGout", "admission"),
        ("ADMISSION DIAGNOSES:\nAxis I: Gout", "admission"),
        ("HOSPITAL COURSE: Well.\n\nMEDICATIONS: Gout", "discharge_medications"),
        ("HOSPITAL COURSE:\nCardiovascular: Stable.\nRenal: Gout", "course"),
        ("HOSPITAL COURSE:\n# Asthma: better.\nPlan:\n- inhaler\n# Gout", "course"),
        ("HOSPITAL COURSE:\nCHRONIC ISSUES:\n# Gout", "course"),
        ("Past history:\nAsthma\nAllergies\nGout", "past_history"),
        ("ALLERGIES: None.\n\nHe was admitted with Gout", "other"),
        ("FAMILY HISTORY: Asthma.\n\nSEQUENCE OF EVENTS: Gout", "other"),
    ],
)
def test_section_of_the_last_word(text, kind):
    assert sentence_with(text, "Gout").section.kind == kind


@pytest.mark.parametrize("name", ["Pneumonia", "History of stroke", "Medication noncompliance", "ALCOHOL WITHDRAWAL"])
def test_a_problem_name_stays_codable(name):
    sentence = sentence_with(f"HOSPITAL COURSE:\nHe did well.\n\n{name}: treated.", name.split()[-1])
    assert (sentence.section.kind, sentence.heading, sentence.listed) == ("course", False, True)


@pytest.mark.parametrize(
    "entries",
    [
        "\n1. Gout\n2. No asthma\n3. Anemia",
        "\r\n1.Gout\r\n2.No asthma\r\n3.Anemia",
        " 1. Gout 2. No asthma 3. Anemia",
        " (1) Gout (2) No asthma (3) Anemia",
        "\n- Gout\n- No asthma\n- Anemia",
        "\n• Gout\n• No asthma\n• Anemia",
        "\n#Gout\n# No asthma\n#3 Anemia",
        "\na) Gout\nb) No asthma\nc) Anemia",
        "\nGout\nNo asthma\nAnemia",
    ],
)
@pytest.mark.parametrize("case", [str, str.upper, str.lower])
def test_lists(entries, case):
    document = read(case(f"Diagnoses:{entries}"))
    found = [(written(document, s).lower(), s.item, s.listed) for s in document.sentences if not s.heading]
    assert found == [("gout", 0, True), ("no asthma", 1, True), ("anemia", 2, True)]


def test_sentences_of_one_item_share_it():
    document = read("ASSESSMENT:\n1. Gout. Improving.\n- colchicine\n2. Asthma.")
    assert [sentence.item for sentence in document.sentences if not sentence.heading] == [0, 0, 0, 1]


@pytest.mark.parametrize(
    "parts",
    [
        ["Dr. Lee grew E. coli and C. Diff.", "He improved."],
        ["Take 2.5 mg p.o. b.i.d. for pain.", "No driving."],
        ["Take it b.i.d.", "She agreed."],
        ["Gout vs. Lyme disease."],
        ["He has hepatitis C.", "No cirrhosis."],
        ["no fever.", "has a cough."],
        ["He has diabetes type 2.", "It is stable."],
    ],
)
def test_sentence_ends(parts):
    assert sentences(" ".join(parts)) == parts


@pytest.mark.parametrize("width", [45, 60, 72, 80])
@pytest.mark.parametrize("case", [str, str.upper])
def test_hard_wrapping_changes_nothing(width, case):
    text = case(
        "The scan showed no sign of abscess, free air, Crohn disease, obstruction or perforation anywhere. She was "
        "given Zosyn and seen daily by Dr. Lee, who felt that recurrent Clostridium difficile colitis explained "
        "everything. Her diabetes type 2 stayed under control throughout this long and otherwise uneventful stay."
    )
    assert sentences(textwrap.fill(text, width)) == sentences(text)


def test_shouting_is_told_from_abbreviations():
    assert sentence_with("SHE TOOK ALL DOSES.", "ALL").shouted
    assert not sentence_with("Diagnoses:\n1. ALL\n2. Gout", "ALL").shouted


def test_a_plain_paragraph_ends_a_numbered_list_of_diagnoses():
    document = read("DIAGNOSES:\n1. Gout.\n2. Anemia.\n\nHe came in with heartburn, and soon felt better.")
    kinds = [
        document.sentences[document.sentence_of[document.lower.index(w)]].section.kind for w in ("anemia", "heartburn")
    ]
    assert kinds == ["diagnoses", "other"]
