from django.urls import include, path

from coding_assistant.api import charts, coding, jobs, learning, releases, supervision_urls, training

app_name = "api"
urlpatterns = [
    path("charts/", charts.Charts.as_view(), name="charts"),
    path("charts/<int:chart_id>/", charts.OneChart.as_view(), name="chart"),
    path("charts/<int:chart_id>/decisions/", charts.Decisions.as_view(), name="decisions"),
    path("charts/<int:chart_id>/finalize/", charts.Finalize.as_view(), name="finalize"),
    path("charts/<int:chart_id>/stay/", coding.ChartStay.as_view(), name="stay"),
    path("charts/<int:chart_id>/codes/", coding.Codes.as_view(), name="codes"),
    path("charts/<int:chart_id>/codes/<str:code>/", coding.OneCode.as_view(), name="code"),
    path("charts/<int:chart_id>/claim/", coding.Claim.as_view(), name="claim"),
    path("charts/<int:chart_id>/hold/", coding.Hold.as_view(), name="hold"),
    path("charts/<int:chart_id>/reopen/", coding.Reopen.as_view(), name="reopen"),
    path("charts/<int:chart_id>/queries/", coding.Queries.as_view(), name="queries"),
    path("charts/<int:chart_id>/queries/<int:query_id>/answer/", coding.QueryAnswer.as_view(), name="answer"),
    path("charts/<int:chart_id>/retry/", charts.Retry.as_view(), name="retry"),
    path("", include("coding_assistant.api.exchange_urls")),
    path("jobs/<int:job_id>/", jobs.OneJob.as_view(), name="job"),
    path("jobs/<int:job_id>/cancel/", jobs.Cancel.as_view(), name="cancel_job"),
    path("releases/", releases.Releases.as_view(), name="releases"),
    path("releases/<str:name>/<str:release>/", releases.OneRelease.as_view(), name="release"),
    path("training-runs/", training.TrainingRuns.as_view(), name="training_runs"),
    path("training-runs/schedule/", training.TrainingSchedule.as_view(), name="schedule"),
    path("training-runs/<int:run_id>/", training.OneTrainingRun.as_view(), name="training_run"),
    path("training-runs/<int:job_id>/cancel/", jobs.Cancel.as_view(), name="cancel_training_run"),
    path("models/", training.Models.as_view(), name="models"),
    path("models/rollback/", training.RollBack.as_view(), name="roll_back"),
    path("models/<int:version_id>/", training.OneModel.as_view(), name="model"),
    path("models/<int:version_id>/activate/", training.Activate.as_view(), name="activate"),
    path("history-imports/", learning.HistoryImports.as_view(), name="history_imports"),
    path("history-imports/<int:import_id>/", learning.OneHistoryImport.as_view(), name="history_import"),
    path("vocabulary/", learning.Phrases.as_view(), name="vocabulary"),
    path("vocabulary/<int:phrase_id>/", learning.OnePhrase.as_view(), name="phrase"),
    path("monitoring/", learning.Monitoring.as_view(), name="monitoring"),
    *supervision_urls.urlpatterns,
]
