from django.urls import path

from coding_assistant.retention import views

app_name = "retention"
urlpatterns = [
    path("retention/", views.page, name="page"),
    path("retention/find/", views.find, name="find"),
    path("retention/deletions/<int:deletion_id>/", views.deletion, name="deletion"),
    path("retention/period/", views.set_period, name="set_period"),
    path("retention/period/end/", views.end_period, name="end_period"),
    path("retention/holds/", views.place_hold, name="place_hold"),
    path("retention/holds/<int:hold_id>/release/", views.release_hold, name="release_hold"),
    path("retention/models/erase/", views.erase_models, name="erase_models"),
]
