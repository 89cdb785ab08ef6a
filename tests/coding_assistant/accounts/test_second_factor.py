import pytest
from django.core.management import call_command
from django.test import Client
from django_otp.oath import totp

from coding_assistant.accounts import actions, second_factor, sign_in_views
from coding_assistant.accounts.models import RecoveryCode

PASSWORD = "a long pass phrase"
PAGE = "/password/second-factor/"


def code_for(key, steps_ahead=0):
    return f"{totp(bytes.fromhex(key), drift=steps_ahead):06d}"


def enrol(client, password=PASSWORD):
    assert "<svg" in client.get(PAGE).text
    key = client.session["proposed_totp_key"]
    return key, client.post(PAGE, {"code": code_for(key), "password": password})


def half_way():
    client = Client()
    client.post("/login/?next=/encoder/", {"username": "casey", "password": PASSWORD})
    return client


def enter(code):
    return half_way().post("/login/code/", {"code": code})


@pytest.fixture
def enrolled(web):
    key, answer = enrol(web)
    return key, answer.context["codes"]


def test_setting_it_up_takes_the_password_and_a_right_code(web, coder):
    assert enrol(web, "guess")[1].status_code == 400
    assert web.post(PAGE, {"code": "not a code ²", "password": PASSWORD}).status_code == 400
    assert not second_factor.is_on(coder)


def test_the_password_alone_opens_nothing_and_a_code_works_once(enrolled, logged):
    assert half_way().get("/").status_code == 302
    assert Client().post("/login/code/", {"code": code_for(enrolled[0], 1)}).url == "/login/"
    code = code_for(enrolled[0], 1)
    assert enter(f"{code[:3]} {code[3:]}").url == "/encoder/"
    assert logged()[-1] == ("casey", "login", "Authenticator code")
    assert "has been used" in enter(code).text
    assert logged()[-1] == ("casey", "failed_login", "Wrong code")


def test_a_recovery_code_works_once_and_is_not_stored(enrolled, web, logged):
    first, second, *_ = enrolled[1]
    assert first.replace("-", "") not in str(list(RecoveryCode.objects.values()))
    assert enter(first.upper()).status_code == 302
    assert logged()[-1] == ("casey", "login", "Recovery code")
    assert enter(first).status_code == 200
    renewed = web.post(PAGE, {"password": PASSWORD}).context["codes"]
    assert [enter(code).status_code for code in (second, renewed[0])] == [200, 302]


def test_wrong_codes_lock_the_name_though_the_password_is_right(enrolled):
    waiting = half_way()
    assert [enter("9" * 30).status_code for _ in range(5)] == [200, 200, 200, 200, 429]
    assert waiting.post("/login/code/", {"code": enrolled[1][0]}).status_code == 429


@pytest.mark.parametrize("meanwhile", ["time", "password", "deactivation"])
def test_half_a_sign_in_does_not_last(enrolled, coder, admin, monkeypatch, meanwhile):
    client = half_way()
    if meanwhile == "time":
        monkeypatch.setattr(sign_in_views, "time", lambda: 2**40)
    elif meanwhile == "password":
        actions.set_password(by=admin, user=coder, password="another pass phrase")
    else:
        actions.change_user(by=admin, user=coder, is_active=False)
    assert client.post("/login/code/", {"code": enrolled[1][0]}).url == "/login/"


@pytest.mark.parametrize("way", ["own page", "page", "api", "command"])
def test_it_is_removed(enrolled, web, coder, admin, client_for, api_for, logged, monkeypatch, way):
    if way == "own page":
        web.post(PAGE, {"password": PASSWORD, "remove": ""})
    elif way == "page":
        client_for(admin).post(f"/users/{coder.pk}/second-factor/remove/")
    elif way == "api":
        api_for(admin).delete(f"/api/v1/users/{coder.pk}/second-factor/")
    else:
        monkeypatch.setattr("coding_assistant.accounts.management.commands.unlock.migrate", lambda: None)
        call_command("unlock", "casey", "--remove-second-factor")
    assert half_way().get("/").status_code == 200
    assert "Removed the second factor of casey" in [detail for *_, detail in logged()]
    assert not RecoveryCode.objects.exists()


def test_where_it_is_required_nothing_else_opens_first(web, api, supervisor, client_for, settings):
    settings.TOTP_REQUIRED_OF = {"coder"}
    assert web.get("/").url == PAGE
    assert (client_for(supervisor).get("/").status_code, api.get("/api/v1/charts/").status_code) == (200, 200)
    enrol(web)
    assert web.get("/").status_code == 200
