"""To the single sign-on provider and back. Both are plain navigations, so `form-action 'self'` allows them."""

import logging
from typing import Any

import jwt
import requests
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import SuspiciousOperation
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.decorators import method_decorator
from django.views import View
from mozilla_django_oidc.views import OIDCAuthenticationCallbackView, OIDCAuthenticationRequestView

from classifiers.errors import InputError
from coding_assistant.accounts import log, provider
from coding_assistant.accounts.models import AccessRecord

logger = logging.getLogger(__name__)
Action = AccessRecord.Action


@method_decorator(login_not_required, name="dispatch")
class _ProviderView(View):
    def dispatch(self, request: HttpRequest, *args: Any, **named: Any) -> Any:
        if not settings.OIDC_ISSUER:
            raise Http404
        try:
            return super().dispatch(request, *args, **named)
        except InputError as error:
            return _refused(request, str(error), 403)
        except (requests.RequestException, KeyError):
            logger.exception("The single sign-on provider did not answer properly")
            return _refused(request, "The provider cannot be reached, or refused this server. Tell your admin.", 502)
        except (jwt.PyJWTError, SuspiciousOperation):
            logger.exception("The single sign-on provider's answer was not valid")
            return _refused(request, "The provider's answer was out of date or not valid. Try again.", 403)


def _refused(request: HttpRequest, message: str, status: int) -> HttpResponse:
    log.describe(request, Action.FAILED_LOGIN, f"Single sign-on: {message}")
    return render(request, "accounts/sso_refused.html", {"message": message}, status=status)


class Start(_ProviderView, OIDCAuthenticationRequestView):
    def __init__(self) -> None:
        self.OIDC_RP_CLIENT_ID = settings.OIDC_RP_CLIENT_ID

    @property
    def OIDC_OP_AUTH_ENDPOINT(self) -> str:
        return provider.endpoints(settings.OIDC_ISSUER)["authorization_endpoint"]

    def get_extra_params(self, request: HttpRequest) -> dict[str, Any]:
        extra: dict[str, Any] = {"redirect_uri": provider.callback_url(request)}
        if settings.IDLE_SECONDS:
            extra["max_age"] = int(settings.IDLE_SECONDS)
        if provider.LINKING_SINCE in request.session:
            extra["prompt"] = "login"  # The provider may still know whoever used this browser before.
        return extra


class Callback(_ProviderView, OIDCAuthenticationCallbackView):
    def get(self, request: HttpRequest) -> HttpResponse:
        # The parent would sign out whoever follows a link with `error` in it.
        return self.login_failure() if "error" in request.GET else super().get(request)

    def login_failure(self) -> HttpResponse:
        raise InputError("The provider did not sign you in.")

    def login_success(self) -> HttpResponse:
        log.describe(self.request, Action.LOGIN, "Single sign-on")
        if self.request.user == self.user:
            messages.success(self.request, "Single sign-on works for your account.")
        return super().login_success()
