"""How the installation is doing: health, readiness, metrics and the status page."""
