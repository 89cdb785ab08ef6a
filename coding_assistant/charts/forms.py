import re
from typing import Any

from django import forms

from classifiers.results import Policy
from classifiers.terminology import code_set_names
from coding_assistant.accounts.access import CODING_ROLES
from coding_assistant.accounts.models import User
from coding_assistant.charts.models import Chart, Decision, PresentOnAdmission
from coding_assistant.charts.models.charts import POLICY_CHOICES, STAY_FIELDS
from coding_assistant.intake.documents import MAX_NAME_LENGTH

MAX_NOTE_LENGTH = 10_000

# A browser may send what it spell-checks to its maker, and may keep what it could autocomplete.
TEXT_BOX = {"placeholder": "Paste the text here", "autofocus": True, "spellcheck": "false", "autocomplete": "off"}


def date_input() -> forms.DateInput:
    # With a four-digit maximum, the browser stops taking digits after the year.
    return forms.DateInput({"type": "date", "max": "2999-12-31"}, "%Y-%m-%d")


class CodeSetField(forms.ChoiceField):
    """For new charts. Left out, it is the default code set."""

    def __init__(self) -> None:
        super().__init__(choices=lambda: [(name, name) for name in code_set_names()], required=False)

    def to_python(self, value: Any) -> str:
        return str(value or Chart._meta.get_field("code_set").default)


def usual_code_set(user: User) -> dict[str, Any]:
    """A form's initial value: that of the user's latest chart."""
    latest = Chart.objects.filter(created_by=user, purpose=Chart.Purpose.REAL).order_by("-id")
    return {"code_set": latest.values_list("code_set", flat=True).first() or CodeSetField().to_python(None)}


class ChartForm(forms.Form):
    # Plain fields: intake judges the text and the file, and nothing may trim the text.
    text = forms.Field(label="Discharge summary", required=False, widget=forms.Textarea(attrs=TEXT_BOX))
    file = forms.FileField(label="Or upload a file", required=False, allow_empty_file=True)
    policy = forms.ChoiceField(label="Coding rules", choices=POLICY_CHOICES, initial=Policy.INPATIENT.value)
    code_set = CodeSetField()
    discharge_date = forms.DateField(
        required=False,
        input_formats=["%Y-%m-%d"],
        help_text="Optional. It picks the code release.",
        widget=date_input(),
    )


class SpansField(forms.Field):
    """Any number of values, each holding any number of "start-end" pairs."""

    widget = forms.MultipleHiddenInput

    def to_python(self, value: Any) -> list[tuple[int, int]]:
        pairs = [re.fullmatch(r"([0-9]{1,9})-([0-9]{1,9})", pair) for pair in " ".join(value or []).split()]
        if not all(pairs):
            raise forms.ValidationError("Give each passage as start-end.")
        return [(int(pair[1]), int(pair[2])) for pair in pairs if pair]


class ChangeForm(forms.Form):
    """Whatever a change from the workbench may carry. Its action says what it cannot do without."""

    seen = forms.IntegerField(required=False, min_value=0)
    seconds = forms.IntegerField(required=False, min_value=0)
    code = forms.CharField(required=False, max_length=20)
    new = forms.CharField(required=False, max_length=20)
    procedure = forms.NullBooleanField(required=False)
    evidence = SpansField(required=False)
    reason = forms.ChoiceField(required=False, choices=Decision.Reason.choices)
    poa = forms.ChoiceField(required=False, choices=PresentOnAdmission.choices)
    by = forms.IntegerField(required=False)
    day = forms.DateField(label="Date", required=False)
    key = forms.CharField(required=False)
    note = forms.CharField(label="Text", required=False, max_length=MAX_NOTE_LENGTH)
    name = forms.CharField(required=False, max_length=MAX_NAME_LENGTH)
    query = forms.IntegerField(required=False)


class StayForm(forms.ModelForm):
    code_set = forms.ChoiceField(choices=lambda: [(name, name) for name in code_set_names()])

    class Meta:
        model = Chart
        fields = STAY_FIELDS
        widgets = {"admission_date": date_input(), "discharge_date": date_input()}


class QueryForm(forms.Form):
    physician = forms.CharField(required=False, max_length=200)
    question = forms.CharField(max_length=MAX_NOTE_LENGTH)
    options = forms.CharField(required=False, max_length=MAX_NOTE_LENGTH)

    def clean_options(self) -> list[str]:
        return self.cleaned_data["options"].splitlines()


class WorklistFilter(forms.Form):
    q = forms.CharField(
        label="Search",
        required=False,
        max_length=100,
        widget=forms.SearchInput({"placeholder": "Account, patient, title, number or code", "autocomplete": "off"}),
    )
    since = forms.DateField(label="Discharged from", required=False, widget=date_input())
    until = forms.DateField(label="Discharged to", required=False, widget=date_input())
    policy = forms.ChoiceField(label="Rules", required=False, choices=[("", "Any"), *POLICY_CHOICES])
    coder = forms.ModelChoiceField(
        User.objects.filter(role__in=CODING_ROLES).order_by("username"), required=False, empty_label="Anyone"
    )
