"""What every call shares: reading its body or query through a serializer, and its entry in the OpenAPI schema."""

from collections.abc import Sequence
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework.exceptions import ParseError
from rest_framework.request import Request
from rest_framework.serializers import DateField, IntegerField, Serializer

from coding_assistant.periods import SENSIBLE_DAYS


class Id(IntegerField):
    def __init__(self, **options: Any) -> None:
        super().__init__(min_value=0, max_value=2**53 - 1, **options)


class Period(Serializer):
    start = DateField(required=False, validators=SENSIBLE_DAYS, help_text="The first day.")
    end = DateField(required=False, validators=SENSIBLE_DAYS, help_text="The last day.")


def body_of(request: Request, shape: type[Serializer]) -> dict[str, Any]:
    try:
        data = request.data
    except RecursionError:
        raise ParseError("The JSON is nested too deeply.") from None
    return _valid(shape(data=data))


def query_of(request: Request, shape: type[Serializer]) -> dict[str, Any]:
    return _valid(shape(data=request.query_params.dict()))


def _valid(serializer: Serializer) -> dict[str, Any]:
    serializer.is_valid(raise_exception=True)
    return serializer.validated_data


def documented(
    summary: str,
    *,
    body: type[Serializer] | None = None,
    query: Sequence[Any] = (),
    answer: Any = dict,
    status: int = 200,
    media: Sequence[str] = ("application/json",),
) -> Any:
    """For a view's method. `answer` is a serializer, `dict` for any object, `bytes` for a file, `Any`, or None.

    The roles and the error answers are added by api.schema.
    """
    responses = {(status, *media): answer} if answer else {status: None}
    return extend_schema(summary=summary, request=body, parameters=query, responses=responses)  # type: ignore[arg-type]
