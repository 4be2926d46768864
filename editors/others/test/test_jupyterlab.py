import json
import re
import secrets
import shutil
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

PATIENCE_MS = 120_000
CELLS = ["import matplotlib.pyplot as plt", "plt.bar([1], [2])"]


def write_notebook(path):
    empty = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
    metadata = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
    cells = [{**empty, "source": source} for source in CELLS]
    path.write_text(
        json.dumps({"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 4})
    )


def address_when_ready(server, record):
    deadline = time.monotonic() + PATIENCE_MS / 1000
    while server.poll() is None and time.monotonic() < deadline:
        with suppress(OSError, json.JSONDecodeError):
            facts = json.loads(record.read_text())
            socket.create_connection(("127.0.0.1", facts["port"])).close()
            return facts["url"]
        time.sleep(0.2)
    pytest.fail("JupyterLab did not start")


@pytest.fixture
def notebook_url(tmp_path, environment, setup_files):
    (tmp_path / ".jupyter").mkdir()
    shutil.copy(setup_files / "jupyter_server_config.json", tmp_path / ".jupyter")
    write_notebook(tmp_path / "plot.ipynb")
    token = secrets.token_hex()
    command = [
        Path(sys.executable).with_name("jupyter-lab"),
        *("--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0"),
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    ]
    variables = {**environment, "JUPYTER_TOKEN": token, "JUPYTER_RUNTIME_DIR": str(tmp_path)}
    with subprocess.Popen(command, cwd=tmp_path, env=variables) as server:
        try:
            url = address_when_ready(server, tmp_path / f"jpserver-{server.pid}.json")
            yield f"{url}lab/tree/plot.ipynb?token={token}"
        finally:
            server.terminate()


@pytest.fixture
def page(notebook_url):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"),
            args=["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
        )
        page = browser.new_page()
        page.set_default_timeout(PATIENCE_MS)
        expect.set_options(timeout=PATIENCE_MS)
        page.goto(notebook_url)
        page.get_by_text("Fully initialized").wait_for()
        yield page


def test_completes_and_explains_with_imports_from_an_earlier_cell(page):
    cell = page.locator(".jp-Notebook .cm-content").nth(1)
    cell.click()
    page.keyboard.press("End")
    page.keyboard.press("ArrowLeft")
    page.keyboard.type(", ha", delay=100)
    page.keyboard.press("Tab")
    page.locator(".jp-Completer-item", has_text="hatch").first.click()
    expect(cell).to_contain_text("plt.bar([1], [2], hatch=")
    page.keyboard.press("Tab")
    page.locator(".jp-Completer-item", has_text="//").first.click()
    expect(cell).to_have_text(re.compile(r"""plt\.bar\(\[1\], \[2\], hatch=["']/+["']\)"""))

    page.keyboard.down("Control")
    cell.get_by_text("bar", exact=True).hover()
    expect(page.locator(".lsp-hover")).to_contain_text("Make a bar plot")
