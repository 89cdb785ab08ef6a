from django import forms

from coding_assistant.uploads.models import Upload

DATE_ORDERS = [("", "What the other dates show"), ("false", "March 4"), ("true", "3 April")]


class UploadForm(forms.ModelForm):
    day_first = forms.NullBooleanField(label="In a table, 03/04/2026 is", widget=forms.Select(choices=DATE_ORDERS))

    class Meta:
        model = Upload
        fields = ["policy", "day_first"]
