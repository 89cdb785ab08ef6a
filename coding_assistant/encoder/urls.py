from django.urls import path

from coding_assistant.encoder import views

app_name = "encoder"
urlpatterns = [path("encoder/", views.encoder, name="encoder")]
