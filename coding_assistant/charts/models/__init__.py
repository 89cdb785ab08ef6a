from coding_assistant.charts.models.charts import Chart, Document
from coding_assistant.charts.models.decisions import Decision
from coding_assistant.charts.models.suggestions import Run, Suggestion

__all__ = ["Chart", "Decision", "Document", "Run", "Suggestion"]
