"""Single sign-on through an OpenID Connect provider: what it says of a person, and which user that is."""

from functools import cache
from time import time
from typing import Any

import jwt
import requests
from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpRequest
from django.urls import reverse
from mozilla_django_oidc.auth import OIDCAuthenticationBackend

from classifiers.errors import InputError
from coding_assistant.accounts import actions
from coding_assistant.accounts.models import Role, User

CLOCK_SLACK_SECONDS = 60
LINKING_SINCE = "linking_since"
LINKING_SECONDS = 10 * 60
HIGHEST_FIRST = (Role.ADMIN, Role.SUPERVISOR, Role.CODER, Role.LEARNER)


@cache
def endpoints(issuer: str) -> dict[str, Any]:
    """Fetched on first use, so that a provider that is down stops neither the server nor passwords."""
    response = requests.get(f"{issuer.rstrip('/')}/.well-known/openid-configuration", timeout=settings.OIDC_TIMEOUT)
    response.raise_for_status()
    return response.json()


def callback_url(request: HttpRequest) -> str:
    """A proxy may not pass the public host name on."""
    path = reverse("accounts:sso_callback")
    return settings.PUBLIC_URL + path if settings.PUBLIC_URL else request.build_absolute_uri(path)


class ProviderBackend(OIDCAuthenticationBackend):
    """Raises InputError, with words for the person, when they may not come in."""

    def __init__(self) -> None:
        """Empty, since Django makes a backend for every request, and the parent's wants the provider's addresses."""

    def get_settings(self, name: str, *default: Any) -> Any:
        found = endpoints(settings.OIDC_ISSUER)
        methods = found.get("token_endpoint_auth_methods_supported", ["client_secret_basic"])
        discovered = {
            "OIDC_OP_TOKEN_ENDPOINT": found["token_endpoint"],
            "OIDC_OP_USER_ENDPOINT": found.get("userinfo_endpoint"),
            "OIDC_OP_JWKS_ENDPOINT": found["jwks_uri"],
            "OIDC_TOKEN_USE_BASIC_AUTH": "client_secret_basic" in methods,
        }
        return discovered[name] if name in discovered else super().get_settings(name, *default)

    def authenticate(self, request: HttpRequest, *, nonce: str, code_verifier: str) -> User | None:
        super().__init__()
        return super().authenticate(request, nonce=nonce, code_verifier=code_verifier)

    def get_token(self, payload: dict[str, str]) -> Any:
        return super().get_token(payload | {"redirect_uri": callback_url(self.request)})

    def get_payload_data(self, token: str, key: jwt.PyJWK) -> dict[str, Any]:
        """The parent checks neither whom a token is for nor who made it."""
        claims = jwt.decode(
            token,
            key,
            algorithms=["RS256", "PS256", "ES256"],
            audience=settings.OIDC_RP_CLIENT_ID,
            issuer=endpoints(settings.OIDC_ISSUER)["issuer"],
            leeway=CLOCK_SLACK_SECONDS,
            options={"require": ["exp", "sub"]},
        )
        if claims.get("azp", settings.OIDC_RP_CLIENT_ID) != settings.OIDC_RP_CLIENT_ID or not claims["sub"]:
            raise jwt.InvalidTokenError
        # Otherwise anyone at an idle screen could come back in on the provider's own session.
        if settings.IDLE_SECONDS and time() - claims.get("auth_time", 0) > settings.IDLE_SECONDS + CLOCK_SLACK_SECONDS:
            raise InputError("The provider did not say that you signed in there just now. Try again.")
        return claims

    def get_or_create_user(self, access_token: str, id_token: str, payload: dict[str, Any]) -> User:
        more = self.get_userinfo(access_token, id_token, payload) if self.OIDC_OP_USER_ENDPOINT else {}
        claims = (more if more.get("sub") == payload["sub"] else {}) | payload
        is_linking = time() - self.request.session.pop(LINKING_SINCE, 0) < LINKING_SECONDS
        with transaction.atomic():
            if is_linking and self.request.user.is_authenticated:
                actions.link_identity(by=self.request.user, user=self.request.user, subject=claims["sub"])
            return _user_for(claims)

    def get_user(self, user_id: int) -> User | None:
        """A session ends with the link, or with single sign-on itself."""
        linked = User.objects.filter(is_active=True, sso_issuer=settings.OIDC_ISSUER).exclude(sso_subject="")
        return linked.filter(pk=user_id).first()


def _user_for(claims: dict[str, Any]) -> User:
    """Found by the subject alone. A name or an e-mail address is often the person's own to choose."""
    user = User.objects.filter(sso_issuer=settings.OIDC_ISSUER, sso_subject=claims["sub"]).first()
    if user and not user.is_active:
        raise InputError(f"The account {user} has been deactivated.")
    if not settings.OIDC_ROLES:
        if user is None:
            raise InputError(
                "No account here is linked to you. Sign in with your password and link it, or ask your admin."
            )
        return user
    role = _role_in(claims)
    if user is None:
        return _new_user(claims, role)
    actions.change_user(by=None, user=user, role=role)
    return user


def _role_in(claims: dict[str, Any]) -> str:
    groups = claims.get(settings.OIDC_ROLE_CLAIM)
    roles = [settings.OIDC_ROLES.get(str(group)) for group in (groups if isinstance(groups, list) else [groups])]
    for role in HIGHEST_FIRST:
        if role in roles:
            return role
    raise InputError("You are in none of the groups that may use Coding Assistant. Ask your admin.")


def _new_user(claims: dict[str, Any], role: str) -> User:
    name = str(claims.get("preferred_username") or claims.get("email") or "")
    if User.objects.named(name):
        raise InputError(
            "An account here already has your name. If it is yours, sign in with its password and link it."
        )
    try:
        user = actions.create_user(username=name, role=role, password=None)
    except ValidationError as error:
        raise InputError("The provider gave no name that can be a user name here. Ask your admin.") from error
    actions.link_identity(by=None, user=user, subject=claims["sub"])
    return user
