from django.urls import path

from coding_assistant.practice import views

app_name = "practice"
urlpatterns = [
    path("practice/", views.exercise_list, name="list"),
    path("practice/<int:exercise_id>/", views.start, name="start"),
    path("practice/<int:exercise_id>/results/<int:sheet_id>/", views.result, name="result"),
    path("exercises/from/<int:chart_id>/", views.review, name="review"),
    path("exercises/<int:exercise_id>/", views.exercise_page, name="exercise"),
    path("exercises/<int:exercise_id>/withdraw/", views.withdraw, name="withdraw"),
]
