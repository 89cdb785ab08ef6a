from django import template
from django.conf import settings

register = template.Library()


@register.simple_tag
def idle_seconds() -> float:
    return settings.IDLE_SECONDS
