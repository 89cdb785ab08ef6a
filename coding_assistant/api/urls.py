from django.urls import path

from coding_assistant.api import charts, jobs, releases

app_name = "api"
urlpatterns = [
    path("charts/", charts.Charts.as_view(), name="charts"),
    path("charts/<int:chart_id>/", charts.OneChart.as_view(), name="chart"),
    path("charts/<int:chart_id>/decisions/", charts.Decisions.as_view(), name="decisions"),
    path("charts/<int:chart_id>/finalize/", charts.Finalize.as_view(), name="finalize"),
    path("charts/<int:chart_id>/retry/", charts.Retry.as_view(), name="retry"),
    path("jobs/<int:job_id>/", jobs.OneJob.as_view(), name="job"),
    path("jobs/<int:job_id>/cancel/", jobs.Cancel.as_view(), name="cancel_job"),
    path("releases/", releases.Releases.as_view(), name="releases"),
    path("releases/<str:name>/<str:release>/", releases.OneRelease.as_view(), name="release"),
]
