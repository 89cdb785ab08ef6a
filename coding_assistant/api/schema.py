"""Adds to each call's OpenAPI entry what all calls share: the token, the roles and the error format."""

from typing import Any

from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.openapi import AutoSchema
from rest_framework import serializers

ERRORS = {
    "400": "The request cannot be carried out as it is; `message` says why.",
    "401": "The token is missing, unknown or revoked.",
    "403": "The caller's role does not allow this.",
    "404": "There is nothing with that id.",
    "429": "Too many calls; wait for `Retry-After` seconds.",
}
WRITING_ERRORS = {
    "409": "Someone else changed it meanwhile, or an Idempotency-Key was reused.",
    "413": "The request is too large.",
    "415": "The body is neither JSON nor a form.",
}


class Fault(serializers.Serializer):
    def get_fields(self) -> dict[str, serializers.Field]:  # A serializer has an attribute `fields` of its own.
        return {
            "code": serializers.CharField(),
            "message": serializers.CharField(help_text="Can be shown to a person."),
            "fields": serializers.DictField(child=serializers.ListField(child=serializers.CharField())),
        }


class Error(serializers.Serializer):
    error = Fault()


class TokenScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = "coding_assistant.api.access.TokenAuthentication"
    name = "token"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "apiKey", "in": "header", "name": "Authorization", "description": "`Token ` and the secret."}


class Schema(AutoSchema):
    def get_operation(self, *arguments: Any, **options: Any) -> dict[str, Any] | None:
        if operation := super().get_operation(*arguments, **options):
            content = {"application/json": {"schema": self.resolve_serializer(Error, "response").ref}}
            for status, meaning in (ERRORS if self.method == "GET" else ERRORS | WRITING_ERRORS).items():
                operation["responses"][status] = {"description": meaning, "content": content}
            operation["x-roles"] = [str(role) for role in getattr(self.view, "roles", ())]
        return operation

    def map_parsers(self) -> list[str]:
        """JSON, and multipart where a file can be sent. Plain forms work too, but cannot carry every value."""
        takes_file = _takes_file(self.get_request_serializer())
        offered = {"application/json", "multipart/form-data"} if takes_file else {"application/json"}
        return [media for media in super().map_parsers() if media in offered]

    def _map_serializer_field(self, field: Any, *arguments: Any, **options: Any) -> Any:
        shape = super()._map_serializer_field(field, *arguments, **options)
        if shape and not field.required and _takes_file(field.parent):
            shape.pop("minLength", None)  # In a form, an empty optional field counts as left out.
        return shape

    def get_summary(self) -> str | None:
        """For a plain list; every other call is `documented`."""
        return f"List the {self.path.split('/')[-2].replace('-', ' ')}" if self._is_list_view() else None

    def get_operation_id(self) -> str:
        words = (part.strip("{}").replace("-", "_") for part in self.path.split("/")[3:] if part)
        return "_".join([self.method.lower(), *words])


def _takes_file(shape: Any) -> bool:
    return "file" in getattr(shape, "_declared_fields", ())
