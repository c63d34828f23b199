import subprocess
import sys

import pytest

from kith.errors import InvalidArgumentError
from kith.models.endpoint import Endpoint, checked_url


@pytest.mark.parametrize("end", ["", "/", "/chat/completions", "/chat/completions/ "])
def test_a_url_is_reduced_to_its_base(end):
    assert checked_url(f"http://[::1]:11434/v1{end}") == "http://[::1]:11434/v1"


@pytest.mark.parametrize(
    "url",
    [
        "",
        "localhost:11434",
        "ftp://models.example",
        "http:///v1",
        "http://models..example",
        "http://999.0.0.1/v1",
        "http://[::1",
        "http://[v1.x]/v1",
        "http://ｌocalhost/v1",
        "http://localhost:99999",
        "http://localhost：11434/v1",
        "http://local\nhost",
        "https://me:secret@models.example/v1",
        "https://models.example/v1?key=secret",
    ],
)
def test_a_bad_url_is_refused_with_a_remedy_and_not_repeated(url):
    with pytest.raises(InvalidArgumentError, match="such as http://localhost") as caught:
        checked_url(url)
    assert "secret" not in str(caught.value)


@pytest.mark.parametrize(
    "setting",
    [{"timeout": 0}, {"timeout": float("nan")}, {"retries": -1}, {"key_variable": "sk-secret"}],
)
def test_a_senseless_setting_is_refused(setting):
    with pytest.raises(InvalidArgumentError) as caught:
        Endpoint(url="https://models.example/v1", model="small", **setting)
    assert "secret" not in str(caught.value)


def test_the_types_load_no_http_library():
    script = "import sys, kith.models.endpoint; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"openai", "httpx2", "http.client"} & set(loaded)
