import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("api", "0001_initial"),
        ("charts", "0004_originals"),
    ]

    operations = [
        migrations.AddField(
            model_name="storedanswer",
            name="chart",
            field=models.ForeignKey(
                help_text="Whose details the answer may hold.",
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="charts.chart",
            ),
        ),
        migrations.AlterField(
            model_name="storedanswer",
            name="key",
            field=models.CharField(
                help_text="Its SHA-256 digest, since a client may use an account number.", max_length=255
            ),
        ),
    ]
