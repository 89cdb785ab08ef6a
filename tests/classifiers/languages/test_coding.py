"""French and Chinese notes, model-written, coded in ICD-10-CM with nothing imported."""

from pathlib import Path

import pytest

NOTES = Path(__file__).parent / "notes"


@pytest.mark.parametrize(
    ("name", "coded", "absent"),
    [
        ("fr-cardiology", "J18.9 I48.0 N17.9 E87.6 I10 E11.9 E03.9", "I26 C18 R04 R07 R11 R19"),
        ("fr-surgery", "K80.00 D50.9", "K83 K85"),
        ("zh-medicine", "J18.9 I48.0 N18.30 E11.22 I12.9 E87.6", "I25 I26 C16 A15 K92 R04"),
        ("zh-obstetrics", "O24.419 O41.03X0 Z3A.38", "O44 O69 R51"),
    ],
)
def test_a_note_is_coded_with_exact_evidence(engine, name, coded, absent):
    text = (NOTES / f"{name}.txt").read_text(encoding="utf-8")
    suggestions = engine.suggest(text).diagnoses
    recommended = {each.code for each in suggestions if each.recommended}
    assert recommended >= set(coded.split())
    assert {code[:3] for code in recommended}.isdisjoint(absent.split())
    assert all(text[span.start : span.end] == span.text for each in suggestions for span in each.evidence)


@pytest.mark.parametrize(
    ("language", "words", "code"),
    [
        ("fr", "hyponatrémie", "E87.1"),
        ("fr", "rhabdomyolyse", "M62.82"),
        ("fr", "duodénite", "K29.80"),
        ("fr", "RGO", "K21.9"),
        ("fr", "fracture du col du fémur droit", "S72.001A"),
        ("zh", "左侧股骨颈骨折", "S72.002A"),
        ("zh", "2型糖尿病", "E11.9"),
        ("zh", "慢性阻塞性肺疾病急性加重", "J44.1"),
    ],
)
def test_a_diagnosis_is_found_where_it_is_written(engine, language, words, code):
    heading = {"fr": "Diagnostic principal : ", "zh": "𠮷某。出院诊断："}[language]
    best = engine.suggest(heading + words, language=language).diagnoses[0]
    assert (best.code, best.evidence[0]) == (code, (len(heading), len(heading + words), words))
