import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from classifiers.corpus import Record
from classifiers.lab.datasets import Corpus
from classifiers.lab.plan import Plan
from coding_assistant.lab.comparing import start_comparison
from tests.coding_assistant.department import final_chart


@pytest.mark.parametrize("seed", range(5))
def test_a_patients_stays_and_copies_of_them_share_a_fold(seed):
    stays = [("one", "a"), ("two", "a"), ("two", "b"), ("three", "b"), ("four", "c"), ("five", ""), ("six", "")]
    records = [Record("uncoded", "none"), *(Record(at, text, diagnoses=["I10"]) for at, (text, _) in enumerate(stays))]
    corpus = Corpus(records, Plan(folds=4, seed=seed), [], [], ["c", *(patient for _, patient in stays)])
    assert sorted(testing.tolist() for _, testing in corpus.splits) == [[0, 1, 2, 3], [4], [5], [6]]


def test_the_lab_knows_the_patients_of_charts_and_of_uploads(admin, coder, run_jobs):
    stays = list(enumerate(["P1", "p1", "P2"]))
    for day, patient in stays:
        final_chart(coder, text=f"Pneumonia and diabetes, day {day}.", patient_reference=patient)
    rows = "".join(f"{patient},Day {day},I10\n" for day, patient in stays)
    for source, file in {"charts": None, "upload": f"MRN,text,diagnoses\n{rows}"}.items():
        upload = file and SimpleUploadedFile("stays.csv", file.encode())
        start_comparison(user=admin, source=source, file=upload, models=["svm"], folds=3)
        assert run_jobs().error == "3 folds need at least as many different patients, but there are 2."
