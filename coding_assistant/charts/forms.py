from django import forms

from classifiers.results import Policy
from coding_assistant.charts.models import Decision
from coding_assistant.charts.models.charts import POLICY_CHOICES

# A browser may send what it spell-checks to its maker, and may keep what it could autocomplete.
TEXT_BOX = {"placeholder": "Paste the text here", "autofocus": True, "spellcheck": "false", "autocomplete": "off"}


class ChartForm(forms.Form):
    # Plain fields: intake judges the text and the file, and nothing may trim the text.
    text = forms.Field(label="Discharge summary", required=False, widget=forms.Textarea(attrs=TEXT_BOX))
    file = forms.FileField(label="Or upload a text file", required=False, allow_empty_file=True)
    policy = forms.ChoiceField(label="Coding rules", choices=POLICY_CHOICES, initial=Policy.INPATIENT.value)
    discharge_date = forms.DateField(
        required=False,
        input_formats=["%Y-%m-%d"],
        help_text="Optional. It picks the code release.",
        widget=forms.DateInput(attrs={"type": "date"}),
    )


class DecisionForm(forms.Form):
    code = forms.CharField(max_length=20)
    action = forms.ChoiceField(choices=Decision.Action.choices)
