from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("charts", "0003_phenotypes"),
    ]

    operations = [
        migrations.AlterField(
            model_name="document",
            name="original",
            field=models.CharField(
                blank=True, db_index=True, help_text="The file's name in the storage, if it had one.", max_length=200
            ),
        ),
    ]
