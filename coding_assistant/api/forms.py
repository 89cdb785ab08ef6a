"""Calls whose filters are those of a page, and so are read by that page's form."""

from typing import Any, TypeVar

from django import forms
from drf_spectacular.utils import OpenApiParameter
from rest_framework.exceptions import ValidationError

Form = TypeVar("Form", bound=forms.BaseForm)


def valid(form: Form) -> Form:
    if not form.is_valid():
        raise ValidationError({name: [str(error) for error in errors] for name, errors in form.errors.items()})
    return form


def parameters(form: Any) -> list[OpenApiParameter]:
    """For the OpenAPI schema."""
    return [OpenApiParameter(name) for name in form.base_fields]
