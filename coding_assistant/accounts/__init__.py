"""Users, roles, API tokens, and who may open what."""
