from django import template
from django.urls import reverse
from django.utils.html import format_html

register = template.Library()


@register.simple_tag(takes_context=True)
def nav_link(context: template.Context, name: str, label: str) -> str:
    path = reverse(name)
    # Error pages are rendered without a request.
    here = getattr(context.get("request"), "path", None) == path
    current = "page" if here else "false"
    return format_html('<li><a href="{}" aria-current="{}">{}</a></li>', path, current, label)
