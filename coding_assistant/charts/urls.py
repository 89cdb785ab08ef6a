from django.urls import path

from coding_assistant.charts.views import intake, workbench, worklist

app_name = "charts"
urlpatterns = [
    path("", worklist.chart_list, name="list"),
    path("charts/new/", intake.new_chart, name="new"),
    path("charts/samples/<slug:name>/", intake.open_sample, name="sample"),
    path("charts/<int:chart_id>/", workbench.chart_page, name="chart"),
    path("charts/<int:chart_id>/progress/", workbench.progress, name="progress"),
    path("charts/<int:chart_id>/retry/", workbench.retry, name="retry"),
    path("charts/<int:chart_id>/decisions/", workbench.decide, name="decide"),
    path("charts/<int:chart_id>/search/", workbench.search_codes, name="search"),
]
