from django.urls import path

from coding_assistant.status.health import healthz

app_name = "status"
urlpatterns = [path("healthz", healthz, name="healthz")]
