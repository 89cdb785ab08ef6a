from django.urls import path

from coding_assistant.exports import views

app_name = "exports"
urlpatterns = [
    path("exports/", views.export_page, name="page"),
    path("exports/final-codes/", views.final_codes, name="final_codes"),
    path("exports/corpus/", views.corpus, name="corpus"),
    path("charts/<int:chart_id>/fhir/", views.chart_bundle, name="fhir"),
]
