from typing import Any

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import coding_assistant.charts.models.sheets


def analyse(_: Any, editor: Any) -> None:
    """PostgreSQL knows nothing of an indexed expression's values until then."""
    if editor.connection.vendor == "postgresql":
        editor.execute("ANALYZE charts_entry")


class Migration(migrations.Migration):
    dependencies = [
        ("charts", "0004_originals"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.RemoveIndex(
            model_name="chart",
            name="charts_char_status_ad1052_idx",
        ),
        migrations.AlterField(
            model_name="chart",
            name="duplicate_of",
            field=models.ForeignKey(
                blank=True,
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="duplicates",
                to="charts.chart",
            ),
        ),
        migrations.AddIndex(
            model_name="chart",
            index=models.Index(fields=["status", "id", "purpose"], name="charts_char_status_cf227b_idx"),
        ),
        migrations.AddIndex(
            model_name="chart",
            index=models.Index(
                condition=models.Q(("duplicate_of__isnull", False)), fields=["duplicate_of"], name="chart_duplicates"
            ),
        ),
        migrations.AddIndex(
            model_name="entry",
            index=models.Index(
                coding_assistant.charts.models.sheets.Undotted("code"),
                models.F("sheet"),
                models.F("code"),
                name="entry_by_code",
            ),
        ),
        migrations.RunPython(analyse, migrations.RunPython.noop),
    ]
