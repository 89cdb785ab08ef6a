"""What every call shares: reading its body or query through a serializer, and its entry in the OpenAPI schema."""

from collections.abc import Sequence
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.serializers import Serializer


def body_of(request: Request, shape: type[Serializer]) -> dict[str, Any]:
    return _valid(shape(data=request.data))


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
    """For a view's method. `answer` is a serializer, `dict` for any object, `bytes` for a file, or None.

    The roles and the error answers are added by api.schema.
    """
    responses = {(status, *media): answer} if answer else {status: None}
    return extend_schema(summary=summary, request=body, parameters=query, responses=responses)  # type: ignore[arg-type]
