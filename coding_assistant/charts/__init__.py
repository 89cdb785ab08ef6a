"""Charts, their suggestions and decisions, and the workbench."""
