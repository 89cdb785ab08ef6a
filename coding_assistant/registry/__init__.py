"""Which engine and which code release serve a chart."""
