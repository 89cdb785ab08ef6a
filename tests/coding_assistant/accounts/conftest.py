import pytest


@pytest.fixture
def admin(make_user):
    return make_user("admin")


@pytest.fixture
def logged():
    """The access log as (user, action, detail) rows."""
    from coding_assistant.accounts.models import AccessRecord

    return lambda: list(AccessRecord.objects.order_by("id").values_list("username", "action", "detail"))
