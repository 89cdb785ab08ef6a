from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("uploads", "0002_upload_code_set"),
    ]

    operations = [
        migrations.AlterField(
            model_name="file",
            name="original",
            field=models.CharField(
                blank=True, db_index=True, help_text="Its name in the storage; empty if refused.", max_length=200
            ),
        ),
    ]
