"""A chart's text as an exercise would show it."""

import hashlib
import re
from collections import Counter
from collections.abc import Collection

from django.utils.safestring import SafeString

from classifiers.deidentification import Kind, Span, find_identifiers, mask
from classifiers.errors import InputError
from coding_assistant.audits.marks import marked_up
from coding_assistant.charts.models import Chart

MAX_PHRASES = 200


class Masked:
    def __init__(self, chart: Chart, also: Collection[str] = (), keep: Collection[str] = ()) -> None:
        """`also` are phrases that the reviewer adds, and `keep` those that were masked needlessly."""
        if len(also) > MAX_PHRASES:
            raise InputError(f"Give {MAX_PHRASES} phrases to mask at most.")
        source = chart.text
        physicians = list(chart.queries.values_list("physician", flat=True))
        found = find_identifiers(source, physicians, [chart.account_number, chart.patient_reference])
        self.found = Counter((_one_line(source[start:end]), kind.value) for start, end, kind in found)
        self.spans = [span for span in found if _one_line(source[span.start : span.end]) not in keep]
        for phrase in filter(None, map(str.strip, also)):
            words = r"\s+".join(map(re.escape, phrase.split()))
            # Whole words if there are any, so that "Ann" spares "planned"; else anywhere, as in Chinese.
            patterns = (re.compile(form, re.IGNORECASE) for form in (rf"(?<!\w){words}(?!\w)", words))
            pattern = next((pattern for pattern in patterns if pattern.search(source)), None)
            if pattern is None:
                raise InputError(f"“{phrase}” is not in the text, so it would mask nothing. Check its spelling.")
            self.spans += [Span(*match.span(), Kind.IDENTIFIER) for match in pattern.finditer(source)]
        self.text = mask(source, self.spans)

    @property
    def digest(self) -> str:
        """Proves that the text being published is the one that was read."""
        return hashlib.sha256(self.text.encode()).hexdigest()

    @property
    def html(self) -> SafeString:
        return marked_up(self.text, self.spans)


def _one_line(phrase: str) -> str:
    return " ".join(phrase.split())
