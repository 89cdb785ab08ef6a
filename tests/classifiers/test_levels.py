import pytest

from classifiers.levels import Labels, Level, likely_chapters
from classifiers.results import Suggestion
from classifiers.terminology import open_code_set


@pytest.mark.parametrize(
    ("name", "code", "expected"),
    [("icd10cm", "i214", ["9", "I21", "I21.4"]), ("icd9cm", "7862", ["16", "786", "786.2"])],
)
def test_levels(name, code, expected):
    assert [level.of(code, open_code_set(name)) for level in Level] == expected


def test_rare_labels_are_left_out():
    documents = [{"I10", "E11.9"}, {"I10"}]
    labels = Labels.frequent(documents, Level.CODE, 2)
    assert (labels.names, labels.matrix(documents).tolist()) == (["I10"], [[True], [True]])


def test_a_code_counts_for_the_nearest_label_above_it():
    labels = Labels(["E11", "E11.9"])
    assert [labels.column(code, open_code_set()) for code in ("E11.9", "E11.65", "E10.9")] == [1, 0, None]


def test_likely_chapters():
    scores = {"I10": 0.5, "I50.9": 0.5, "I50.22": 0.4, "E11.9": 0.6, "R05.9": 0.1}
    suggestions = [Suggestion(code, "", score, True, [], []) for code, score in scores.items()]
    suggestions.append(Suggestion("J18.9", "", 0.9, False, [], [], set_aside="Denied."))
    likely = likely_chapters(suggestions, open_code_set())
    assert [(chapter.name, score) for chapter, score in likely] == [("9", 0.75), ("4", 0.6)]
