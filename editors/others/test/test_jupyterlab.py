import json
import os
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

PATIENCE_MS = 240_000
CELLS = ["import matplotlib.pyplot as plt", "plt.bar([1], [2])"]


def write_notebook(path):
    empty = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
    metadata = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
    cells = [{**empty, "source": source} for source in CELLS]
    path.write_text(
        json.dumps({"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 4})
    )


def write_kernel(folder):
    """The Python that has CodeMend, which JupyterLab's own lacks."""
    python = str(Path(os.environ["CODEMEND"]).with_name("python"))
    command = [python, "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    folder.mkdir(parents=True)
    (folder / "kernel.json").write_text(
        json.dumps({"argv": command, "display_name": "Python 3", "language": "python"})
    )


def write_patience(folder):
    """JupyterLab drops completions that take a second, as the first do on a busy machine."""
    folder.mkdir(parents=True)
    settings = json.dumps({"providerTimeout": PATIENCE_MS})
    (folder / "manager.jupyterlab-settings").write_text(settings)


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
    write_patience(tmp_path / ".jupyter/lab/user-settings/@jupyterlab/completer-extension")
    write_kernel(tmp_path / ".local/share/jupyter/kernels/python3")
    token = secrets.token_hex()
    command = [
        Path(sys.executable).with_name("jupyter-lab"),
        *("--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0"),
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    ]
    variables = {**environment, "JUPYTER_TOKEN": token, "JUPYTER_RUNTIME_DIR": str(tmp_path)}
    variables["JUPYTER_PREFER_ENV_PATH"] = "0"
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


def test_completing_in_a_string_keeps_what_follows(page):
    cell = page.locator(".jp-Notebook .cm-content").nth(1)
    for after in ('")', ")", ")\nplt.show()"):
        cell.fill(f"plt.legend(loc={after}")
        page.keyboard.press("Control+Home")
        for _ in "plt.legend(loc=":
            page.keyboard.press("ArrowRight")
        page.keyboard.type('"upp', delay=300)
        page.keyboard.press("Tab")
        page.locator(".jp-Completer-item", has_text="upper left").first.click()
        rest = after.removeprefix('"').replace("\n", "")
        expect(cell).to_have_text(f'plt.legend(loc="upper left"{rest}')


def test_the_magic_changes_its_cell_takes_another_row_and_goes_back(page):
    first, cell = (page.locator(".jp-Notebook .jp-Cell").nth(index) for index in (0, 1))
    code, output = cell.locator(".cm-content"), cell.locator(".jp-OutputArea")

    def run_with(line, where):
        where.locator(".cm-content").click()
        page.keyboard.press("Control+Home")
        page.keyboard.insert_text(f"{line}\n")
        page.keyboard.press("Control+Enter")

    page.get_by_text("| Idle").wait_for()
    run_with("%load_ext codemend_lsp", first)
    expect(first.locator(".jp-InputPrompt")).to_have_text("[1]:")
    run_with("%%codemend make the bars red", cell)
    expect(code).to_have_text('plt.bar([1], [2], color="red")')
    expect(output).to_contain_text('+plt.bar([1], [2], color="red")')
    expect(output.locator("img")).to_have_count(1)

    run_with("%%codemend --pick 2", cell)
    expect(code).not_to_contain_text("%%codemend")
    expect(code).not_to_have_text('plt.bar([1], [2], color="red")')
    expect(output.locator("img")).to_have_count(1)

    run_with("%%codemend --undo", cell)
    expect(code).to_have_text(CELLS[1])

    code.fill('plt.bar([1], [2], colour="red")')
    run_with("%%codemend", cell)
    expect(code).to_have_text('plt.bar([1], [2], color="red")')
