from django.urls import path

from coding_assistant.api import charts

app_name = "api"
urlpatterns = [
    path("charts/", charts.Charts.as_view(), name="charts"),
    path("charts/<int:chart_id>/", charts.OneChart.as_view(), name="chart"),
    path("charts/<int:chart_id>/decisions/", charts.Decisions.as_view(), name="decisions"),
    path("charts/<int:chart_id>/finalize/", charts.Finalize.as_view(), name="finalize"),
    path("charts/<int:chart_id>/retry/", charts.Retry.as_view(), name="retry"),
]
