from django.urls import path

from coding_assistant.retention import views

app_name = "retention"
urlpatterns = [path("retention/", views.page, name="page")]
