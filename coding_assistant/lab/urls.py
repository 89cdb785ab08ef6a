from django.urls import path

from coding_assistant.lab.views import comparisons, labels, phenotypes

app_name = "lab"
urlpatterns = [
    path("lab/", comparisons.overview, name="comparisons"),
    path("lab/new/", comparisons.new, name="new"),
    path("lab/reset-classifier/", comparisons.reset_classifier, name="reset_classifier"),
    path("lab/<int:comparison_id>/", comparisons.one, name="comparison"),
    path("lab/<int:comparison_id>/adopt/", comparisons.adopt, name="adopt"),
    path("lab/<int:comparison_id>/remove/", comparisons.remove, name="remove_comparison"),
    path("labels/", labels.overview, name="standardisations"),
    path("labels/<int:corpus_id>/", labels.one, name="standardisation"),
    path("labels/<int:corpus_id>/corpus/", labels.corpus_file, name="corpus"),
    path("labels/<int:corpus_id>/remove/", labels.remove, name="remove_standardisation"),
    path("labels/groups/<int:group_id>/", labels.group, name="group"),
    path("phenotypes/", phenotypes.overview, name="studies"),
    path("phenotypes/<int:study_id>/", phenotypes.one, name="study"),
    path("phenotypes/<int:study_id>/publish/", phenotypes.publish, name="publish"),
    path("phenotypes/<int:study_id>/remove/", phenotypes.remove, name="remove_study"),
    path("phenotypes/published/<int:classifier_id>/withdraw/", phenotypes.withdraw, name="withdraw"),
]
