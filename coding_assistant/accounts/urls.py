from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LoginView, LogoutView
from django.urls import path

from coding_assistant.accounts import views
from coding_assistant.accounts.access import allow
from coding_assistant.accounts.models import Role

app_name = "accounts"
urlpatterns = [
    path("login/", LoginView.as_view(template_name="accounts/login.html"), name="login"),
    path("logout/", login_not_required(LogoutView.as_view()), name="logout"),
    path("password/", allow(Role.values)(views.ChangePassword.as_view()), name="password"),
    path("setup/<str:key>/", views.create_first_admin, name="first_admin"),
    path("users/", views.users, name="users"),
]
