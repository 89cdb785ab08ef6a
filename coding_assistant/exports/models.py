from django.db import models

from coding_assistant.charts.models import Finalisation


class FeedEntry(models.Model):
    """A finalisation's place in the billing feed. Its id is the cursor."""

    finalisation = models.OneToOneField(Finalisation, models.CASCADE, related_name="feed_entry")
