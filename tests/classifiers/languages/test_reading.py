"""French and Chinese reading, on model-written sentences. Brackets mark the finding."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from classifiers.documents import decode
from classifiers.reading import context_of, facts_of, findings_of, read
from classifiers.reading.segmentation import Segmenter

NOTES = Path(__file__).parent / "notes"
FLAGS = ("negated", "uncertain", "historical", "hypothetical", "family", "allergy")


def note(name):
    return (NOTES / f"{name}.txt").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("language", "marked", "flags"),
    [
        ("fr", "Pas de fièvre ni de [toux].", "negated"),
        ("fr", "Il n'a pas présenté d'[hémoptysie].", "negated"),
        ("fr", "Pas de fièvre mais une [toux].", ""),
        ("fr", "L'[embolie pulmonaire] a été éliminée.", "negated"),
        ("fr", "Une [embolie] n'est pas exclue.", "uncertain"),
        ("fr", "Suspicion de [pneumopathie].", "uncertain"),
        ("fr", "Pas d'amélioration de la [dyspnée].", ""),
        ("fr", "Lymphome non hodgkinien et [anémie].", ""),
        ("fr", "Antécédent d'[infarctus].", "historical"),
        ("fr", "Reconsulter en cas de [fièvre].", "hypothetical"),
        ("fr", "[Cancer du sein] chez sa mère.", "family"),
        ("fr", "Amené par sa mère pour une [toux].", ""),
        ("fr", "Allergie à la [pénicilline].", "allergy"),
        ("zh", "无发热、[咳嗽]。", "negated"),
        ("zh", "无发热，[咳嗽]三天。", ""),
        ("zh", "无明显诱因出现[腹痛]。", ""),
        ("zh", "四肢无力伴[头晕]。", ""),
        ("zh", "否认[高血压]、糖尿病史。", "negated historical"),
        ("zh", "[肺栓塞]已排除。", "negated"),
        ("zh", "不除外[肺结核]。", "uncertain"),
        ("zh", "[肺癌]待排。", "uncertain"),
        ("zh", "有[心脏病]史。", "historical"),
        ("zh", "如出现[胸痛]，及时就诊。", "hypothetical"),
        ("zh", "母亲患[乳腺癌]。", "family"),
        ("zh", "对[青霉素]过敏。", "allergy"),
    ],
)
def test_context(language, marked, flags):
    text = marked.replace("[", "").replace("]", "")
    context = context_of(text, marked.index("["), marked.index("]") - 1, language)
    assert {flag for flag in FLAGS if getattr(context, flag)} == set(flags.split())


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Insuffisance cardiaque aiguë.", "fr"),
        ("Insuficiencia cardiaca aguda.", "es"),
        ("Moderate to severe regurgitation.", "en"),
        ("Seen by Dr 王小明 for acute pancreatitis.", "en"),
        ("COPD急性加重", "zh"),
    ],
)
def test_the_language_is_recognised(text, language):
    assert read(text).language == language


def test_sections_of_an_obstetric_first_course_record():
    kinds = "course complaint present_illness examination examination results admission assessment assessment"
    assert [section.kind for section in read(note("zh-obstetrics")).sections] == [*kinds.split(), "instructions"]


def test_sections_of_a_french_summary():
    kinds = {section.heading: section.kind for section in read(note("fr-cardiology")).sections}
    assert kinds["Antécédents familiaux"] == "family_history"
    assert kinds["Diagnostic principal"] == "principal"
    assert kinds["Conduite à tenir"] == "instructions"


def test_a_chinese_list_needs_no_spaces():
    document = read("出院诊断：1、高血压（极高危）2、肺炎3.2型糖尿病")
    entries = ["".join(document.words[each.first : each.stop]) for each in document.sentences if not each.heading]
    assert entries == ["高血压（极高危）", "肺炎", "2型糖尿病"]


@pytest.mark.parametrize(
    ("text", "facts"),
    [
        (
            "Patiente de 31 ans, G2P1, à 39 SA + 2 jours.",
            {"age_years": 31, "gravida": 2, "para": 1, "gestation_weeks": 39},
        ),
        ("Monsieur X, 69 ans, IMC à 31,5.", {"age_years": 69, "sex": "male", "bmi": 31.5}),
        ("Le poids de naissance est de 3 450 g.", {"birth_weight_grams": 3450}),
        ("Grossesse, DDR le 01/06/2025, admise le 23/02/2026.", {"gestation_weeks": 38}),
        (
            "孕妇29岁，宫内孕28+2周，孕3产1。",
            {"age_years": 29, "sex": "female", "gestation_weeks": 28, "gravida": 3, "para": 1},
        ),
        ("入院日期：2026年2月23日。末次月经2025年6月1日，胎动好。", {"gestation_weeks": 38}),
        ("入院日期：2026年2月23日。末次月经2025年6月1日，月经不规律。", {"gestation_weeks": None}),
        ("14岁初潮，育有1女。", {"age_years": None, "sex": None}),
    ],
)
def test_facts(text, facts):
    found = facts_of(read(text))._asdict()
    assert {name: found[name] and found[name].value for name in facts} == facts


def test_findings_in_chinese():
    found = {(each.kind, each.text, each.value) for each in findings_of(read("于2026年3月5日摔伤左侧髋，身高160cm。"))}
    assert found == {
        ("date", "2026年3月5日", "2026-03-05"),
        ("anatomy", "左侧髋", "left"),
        ("height", "身高160cm", "160 cm"),
    }


def test_a_code_sets_terms_stay_whole_and_hide_no_cue():
    assert read("无脑儿，有糖尿病史", terms=frozenset({"无脑儿", "糖尿"})).words == [
        "无脑儿",
        "，",
        "有",
        "糖尿病",
        "史",
    ]
    assert read("无脑儿").words[0] == "无"


@given(st.text("甲乙丙", max_size=30), st.sets(st.text("甲乙丙", min_size=1, max_size=4)))
def test_cutting_loses_nothing_and_invents_no_word(run, words):
    cut = Segmenter(words).cut(run)
    assert "".join(cut) == run
    assert all(word in words or len(word) == 1 for word in cut)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [(note("zh-medicine"), "gb18030"), (note("fr-surgery"), "cp1252"), ("Fever of 38°C at home.", "cp1252")],
    ids=["zh", "fr", "en"],
)
def test_files_in_national_encodings(text, encoding):
    assert decode(text.encode(encoding), "note.txt") == text
