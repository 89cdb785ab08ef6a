"""Users, roles, API tokens, who may open what, and the log of who did."""
