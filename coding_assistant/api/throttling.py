"""A ceiling on each token's calls. It stops a runaway script, and lies well above a bulk load."""

from time import time
from typing import Any

from django.conf import settings
from django.core.cache import cache
from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle

MINUTE = 60


class TokenThrottle(BaseThrottle):
    """A counter a minute. DRF's own throttles keep every call's time, which costs too much at this rate."""

    def allow_request(self, request: Request, view: Any) -> bool:
        key = f"calls:{getattr(request.auth, 'digest', '')}:{int(time() // MINUTE)}"
        cache.add(key, 0, 2 * MINUTE)
        return cache.incr(key) <= settings.API_CALLS_A_MINUTE

    def wait(self) -> float:
        return MINUTE - time() % MINUTE
