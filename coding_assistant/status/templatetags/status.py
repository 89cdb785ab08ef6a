from django import template
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from coding_assistant.status.checks.check import duration
from coding_assistant.status.checks.work import stopped_roles

register = template.Library()
register.filter(duration)
register.simple_tag(stopped_roles)


@register.filter
def with_commands(advice: str) -> SafeString:
    """What stands between backticks is set as code."""
    parts = (format_html("<code>{}</code>", part) if at % 2 else part for at, part in enumerate(advice.split("`")))
    return format_html_join("", "{}", ((part,) for part in parts))
