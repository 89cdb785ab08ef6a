"""Which stored chart or document an incoming one belongs to. In doubt, none: two patients must never be mixed."""

import re
from typing import Any

from django.db.models import Q, QuerySet

from coding_assistant.charts.models import Chart, Document
from coding_assistant.intake.documents import MAX_NAME_LENGTH, Incoming
from coding_assistant.intake.originals import key_of

TELLING = ("account_number", "patient_reference", "admission_date", "discharge_date", "sex", "policy", "code_set")
"""Fields in which two stays differ."""
DATES = ("admission_date", "discharge_date")


class Matches:
    def __init__(self, incoming: Incoming, stay: dict[str, Any]) -> None:
        self.incoming, self.header, self.stay = incoming, incoming.header, stay

    def earlier_copy(self) -> Document | None:
        """The same words, on a chart that has every detail that came with them. Two patients may share a template."""
        if not Document.objects.filter(fingerprint=self.incoming.fingerprint).exists():
            return None  # The usual case, at a fifth of the cost.
        details = {f"chart__{name}": self.stay[name] for name in TELLING if name in self.stay}
        copies = _documents().filter(fingerprint=self.incoming.fingerprint)
        if self.incoming.original and self.header.stay.patient:
            # The very same message, though a coder may have corrected the stay since.
            same_file = copies.filter(original=key_of(self.incoming.original), chart__policy=self.stay["policy"])
            if copy := self._of_this_stay(same_file).first():
                return copy
        if self.header.replaces:  # It may restore an earlier wording, or bring an id that a later one will name.
            copies = copies.filter(replacement=None, sender_id=self.header.id[:MAX_NAME_LENGTH])
        return copies.filter(**details).first()

    def parent(self) -> Document | None:
        """The version in force of the document that this one replaces or adds to."""
        named = (self.header.replaces or self.header.adds_to)[:MAX_NAME_LENGTH]
        found = self._of_this_stay(_documents().filter(sender_id=named)).last() if named else None
        while found and (later := Document.objects.filter(replaces=found).first()):
            found = later
        return found

    def early_follower(self) -> Document | None:
        """An addendum to this document, or its replacement, that overtook it."""
        own = self.header.id[:MAX_NAME_LENGTH]
        if not own or self.header.replaces == self.header.id:
            return None
        followers = _documents().filter(Q(adds_to_sender_id=own) | Q(replaces_sender_id=own, replaces=None))
        return self._of_this_stay(followers).order_by("replaces_sender_id").last()

    def same_account(self) -> tuple[Chart | None, Chart | None]:
        """The chart of this stay, and failing that one whose account number is the same but which is not."""
        if not re.search("[1-9]", self.stay.get("account_number", "")):
            return None, None  # None, or a placeholder such as "0" or "pending" that many stays share.
        charts = Chart.objects.filter(
            account_number=self.stay["account_number"], purpose=Chart.Purpose.REAL, duplicate_of=None
        ).order_by("id")
        fitting = charts.filter(self._agreeing("", *DATES, "sex", "policy", "code_set")).last()
        return fitting, None if fitting else charts.last()

    def _of_this_stay(self, documents: QuerySet[Document]) -> QuerySet[Document]:
        return documents.filter(self._agreeing("chart__", "account_number"))

    def _agreeing(self, prefix: str, *names: str) -> Q:
        """The same patient, and in each of `names` the same value or none."""
        agreeing = Q(**{f"{prefix}patient_reference": self.stay.get("patient_reference", "")})
        for name in self.stay.keys() & names:
            agreeing &= Q(**{prefix + name: self.stay[name]}) | Q(**{prefix + name: None if name in DATES else ""})
        return agreeing


def _documents() -> QuerySet[Document]:
    documents = Document.objects.filter(chart__purpose=Chart.Purpose.REAL, chart__duplicate_of=None)
    return documents.select_related("chart").defer("text").order_by("id")
