from django.urls import path

from coding_assistant.status import health, metrics, views

app_name = "status"
urlpatterns = [
    path("healthz", health.healthz, name="healthz"),
    path("readyz", health.readyz, name="readyz"),
    path("metrics", metrics.metrics, name="metrics"),
    path("status/", views.page, name="page"),
]
