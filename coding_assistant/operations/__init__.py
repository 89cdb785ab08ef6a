"""Running the installation: the server, the worker and the health check."""
