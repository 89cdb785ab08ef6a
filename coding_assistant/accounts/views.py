from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import PasswordChangeView
from django.contrib.messages.views import SuccessMessageMixin
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from coding_assistant.accounts import first_admin
from coding_assistant.accounts.access import ADMINS, SignedInRequest, allow
from coding_assistant.accounts.forms import FirstAdminForm, NewUserForm
from coding_assistant.accounts.models import User


@login_not_required
@transaction.atomic
def create_first_admin(request: HttpRequest, key: str) -> HttpResponse:
    if not first_admin.link_works(key):
        message = "This link has been used or has expired. While there is no admin, each start prints a new one."
        return render(request, "error.html", {"heading": "Link no longer valid", "message": message}, status=404)
    form = FirstAdminForm(request.POST or None)
    if admin := form.create_user():
        login(request, admin)
        return redirect("charts:new")
    return render(request, "accounts/first_admin.html", {"form": form})


@allow(ADMINS)
def users(request: SignedInRequest) -> HttpResponse:
    form = NewUserForm(request.POST or None)
    if user := form.create_user():
        messages.success(request, f"{user} can now sign in.")
        return redirect("accounts:users")
    return render(request, "accounts/users.html", {"form": form, "users": User.objects.order_by("username")})


class ChangePassword(SuccessMessageMixin, PasswordChangeView):
    template_name = "accounts/password.html"
    success_url = "/"
    success_message = "Your password has been changed."
