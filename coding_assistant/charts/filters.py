"""Narrowing a list by whichever of its filters were filled in."""

from typing import Any

from django.db.models import Q


def only_given(**wanted: Any) -> Q:
    return Q(**{lookup: value for lookup, value in wanted.items() if value})
