from django.http import HttpResponse
from django.shortcuts import render

from coding_assistant.accounts.access import ADMINS, SignedInRequest, allow


@allow(ADMINS)
def page(request: SignedInRequest) -> HttpResponse:
    return render(request, "department.html")
