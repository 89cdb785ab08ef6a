"""Starting a chart."""

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from classifiers.errors import InputError
from classifiers.limits import MAX_CHARACTERS, MAX_FILE_BYTES
from coding_assistant.accounts.access import CODING_ROLES, SignedInRequest, allow
from coding_assistant.charts.actions import Outcome, create_chart, file_document
from coding_assistant.charts.forms import ChartForm, usual_code_set
from coding_assistant.intake.documents import SeveralDocumentsError, read_submission
from coding_assistant.intake.samples import samples

NEWS = {
    Outcome.ATTACHED: "The document belongs to this stay, so it was added to this chart.",
    Outcome.REPLACED: "The document replaces an earlier one on this chart.",
    Outcome.OUTDATED: "This chart already has a later version of the document, so nothing was added.",
}


@allow(CODING_ROLES)
def new_chart(request: SignedInRequest) -> HttpResponse:
    posted = request.method == "POST"
    form = ChartForm(request.POST, request.FILES) if posted else ChartForm(initial=usual_code_set(request.user))
    if form.is_valid():
        given = form.cleaned_data
        try:
            document = read_submission(given["text"] or "", given["file"])
            filed = file_document(
                user=request.user,
                document=document,
                policy=given["policy"],
                code_set=given["code_set"],
                discharge_date=given["discharge_date"],
                assigned_to=request.user,
            )
        except SeveralDocumentsError:
            return redirect("uploads:list", preserve_request=True)  # The browser posts the form again, there.
        except InputError as error:
            form.add_error(None, str(error))
        else:
            if filed.outcome in NEWS:
                messages.success(request, NEWS[filed.outcome])
            return redirect(filed.chart)
    context = {
        "form": form,
        "samples": samples(),
        "max_characters": MAX_CHARACTERS,
        "max_file_bytes": MAX_FILE_BYTES,
    }
    return render(request, "charts/new.html", context, status=400 if form.errors else 200)


@allow(CODING_ROLES)
@require_POST
def open_sample(request: SignedInRequest, name: str) -> HttpResponse:
    if name not in samples():
        raise Http404
    return redirect(create_chart(user=request.user, document=samples()[name]))
