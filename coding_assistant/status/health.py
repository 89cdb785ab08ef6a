from django.contrib.auth.decorators import login_not_required
from django.db import Error
from django.http import HttpRequest, JsonResponse

from coding_assistant.charts.models import Run


@login_not_required
def healthz(request: HttpRequest) -> JsonResponse:
    """The app can take work whenever its database answers: jobs wait there for a worker."""
    try:
        Run.objects.exists()
    except Error:
        return JsonResponse({"status": "database unavailable"}, status=503)
    return JsonResponse({"status": "ok"})
