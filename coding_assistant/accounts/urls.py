from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LoginView, LogoutView
from django.urls import path

from coding_assistant.accounts import log_views, user_views, views
from coding_assistant.accounts.access import allow
from coding_assistant.accounts.models import Role

app_name = "accounts"
urlpatterns = [
    path("login/", LoginView.as_view(template_name="accounts/login.html"), name="login"),
    path("logout/", login_not_required(LogoutView.as_view()), name="logout"),
    path("password/", allow(Role.values)(views.ChangePassword.as_view()), name="password"),
    path("setup/<str:key>/", views.create_first_admin, name="first_admin"),
    path("users/", user_views.users, name="users"),
    path("users/<int:user_id>/", user_views.one_user, name="user"),
    path("users/<int:user_id>/tokens/<int:token_id>/revoke/", user_views.revoke_token, name="revoke_token"),
    path("access-log/", log_views.access_log, name="log"),
    path("access-log/check/", log_views.check_log, name="check_log"),
]
