"""Running the installation: the web server, the workers and the scheduler, together or apart."""
