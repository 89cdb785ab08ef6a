from django.urls import path

from coding_assistant.audits.views import auditing, choosing, department

app_name = "audits"
urlpatterns = [
    path("audits/", choosing.audit_list, name="list"),
    path("audits/new/", choosing.choose, name="choose"),
    path("audits/final-charts/", choosing.finished_charts, name="finished"),
    path("audits/<int:audit_id>/", auditing.audit_page, name="audit"),
    path("assignments/", department.assign_page, name="assign"),
    path("reports/", department.report_page, name="reports"),
    path("reports/<slug:name>/", department.report_page, name="report"),
    path("trials/", department.start_trial, name="start_trial"),
    path("trials/<int:trial_id>/end/", department.end_trial, name="end_trial"),
]
