import hashlib
import re
from typing import Any

from django.db import migrations


def name_charts_and_hash_keys(apps: Any, _: Any) -> None:
    charts, decisions, documents = (
        apps.get_model("charts", name).objects for name in ("Chart", "Decision", "Document")
    )
    answers = apps.get_model("api", "StoredAnswer").objects
    for answer in list(answers.all()):
        if answer.location:
            named = re.search(r"/charts/(\d+)/$", answer.location)
            chart = charts.filter(pk=named[1] if named else 0).values_list("pk", flat=True)
        elif "action" in answer.body:
            chart = decisions.filter(pk=answer.body["id"]).values_list("sheet__chart", flat=True)
        else:
            chart = documents.filter(pk=answer.body["id"]).values_list("chart", flat=True)
        answers.filter(pk=answer.pk).update(chart=chart.first(), key=hashlib.sha256(answer.key.encode()).hexdigest())


class Migration(migrations.Migration):
    dependencies = [("api", "0002_chart")]
    operations = [migrations.RunPython(name_charts_and_hash_keys)]
