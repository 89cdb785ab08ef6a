from django.urls import path

from coding_assistant.registry import views

app_name = "registry"
urlpatterns = [
    path("releases/", views.release_list, name="releases"),
    path("releases/<str:name>/<str:release>/", views.release_changes, name="changes"),
    path("releases/<str:name>/<str:release>/remove/", views.remove_release, name="remove"),
]
