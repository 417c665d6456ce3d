import os
import re
import shutil
import socket
import subprocess
import sys
import sysconfig

import httpx
import pytest


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no gentle way to stop a process")
def test_it_serves_on_loopback_and_leaves_nothing_behind(invoices, tmp_path):
    command = [shutil.which("pointat", path=sysconfig.get_path("scripts")), "serve", "--port", "0", "--max-body", "2"]
    environment = os.environ | {"POINTAT_TOKEN": "s3cret\r\n", "TMPDIR": str(tmp_path)}
    lesson = {"data": {"instruction": "me", "box": "1136,11,1174,49"}, "files": {"image": invoices.read_bytes()}}

    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=environment) as server:
        try:
            (url,) = re.findall(r"http://127\.0\.0\.1:\d+", server.stderr.readline())
            with httpx.Client(base_url=url, timeout=60, trust_env=False) as client:
                assert client.get("/health").status_code == 401
                client.headers["Authorization"] = "Bearer s3cret"
                assert client.get("/health").json()["max_body_bytes"] == 2 * 1024 * 1024
                assert client.post("/v1/remember", **lesson).json()["temporary"]
                assert list(tmp_path.glob("*/lessons.db"))
        finally:
            server.terminate()
        assert "Traceback" not in server.stderr.read()

    assert (server.returncode, list(tmp_path.glob("pointat-*"))) == (0, [])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["serve", "--host", "0.0.0.0"], "a token is required"),
        (["serve", "--host", "::"], "a token is required"),
        (["serve", "--token", " "], "a token is ASCII"),
        (["serve", "--read-only"], "needs --memory"),
        (["mcp", "--desktop", "--android"], "choose one screen"),
        (["mcp", "--yes"], "need a screen"),
        (["mcp", "--desktop", "--allow", "all"], "no action 'all'"),
    ],
)
def test_bad_options_are_refused(pointat, monkeypatch, arguments, message):
    monkeypatch.delenv("POINTAT_TOKEN", raising=False)

    assert message in pointat(*arguments).error


def test_a_taken_port_is_named(pointat):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])

        assert f"cannot listen on 127.0.0.1 port {port}" in pointat("serve", "--port", port).error


@pytest.mark.parametrize(
    ("arguments", "module", "extra"),
    [
        (["serve"], "python_multipart", "server"),
        (["mcp"], "pointat.servers.mcp.server", "mcp"),
        (["parse", "blank.png", "--ray"], "ray.data", "ray"),
    ],
)
def test_a_missing_extra_is_named(pointat, monkeypatch, arguments, module, extra):
    monkeypatch.setitem(sys.modules, module, None)

    assert f'pip install ".[{extra}]"' in pointat(*arguments).error
