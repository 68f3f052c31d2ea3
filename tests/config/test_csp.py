import pytest


def connect_src(response):
    directives = map(str.split, response.headers["Content-Security-Policy"].split(";"))
    return next(set(sources) for name, *sources in directives if name == "connect-src")


@pytest.mark.django_db
@pytest.mark.parametrize(
    ("host", "secure", "sockets"),
    [
        ("192.168.1.20:8000", False, {"ws://192.168.1.20:8000", "wss://192.168.1.20:8000"}),
        ("parlour.example", True, {"wss://parlour.example"}),
        ("[::1]:8000", False, set()),
        ("other.example", False, set()),
        ("parlour.example; script-src *", False, set()),
    ],
)
def test_the_policy_names_the_sockets_of_our_own_host_and_no_other(client, settings, host, secure, sockets):
    settings.ALLOWED_HOSTS = ["192.168.1.20", "parlour.example", "[::1]"]

    assert connect_src(client.get("/how-to-play/", headers={"host": host}, secure=secure)) == {"'self'", *sockets}
