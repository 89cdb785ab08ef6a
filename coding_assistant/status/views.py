from django.http import HttpResponse
from django.shortcuts import render

from coding_assistant.accounts.access import ADMINS, SignedInRequest, allow
from coding_assistant.status.report import Report


@allow(ADMINS)
def page(request: SignedInRequest) -> HttpResponse:
    return render(request, "status/page.html", {"report": Report()})
