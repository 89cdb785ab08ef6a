"""Admins' long jobs, such as training. They have a queue and a worker of their own, so no coder waits behind one."""
