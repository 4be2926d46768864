import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from codemend_lsp.catalog import environment
from codemend_lsp.catalog.documentation import summary
from codemend_lsp.catalog.environment import OWN, environment_of
from codemend_lsp.catalog.versions import Versions


@pytest.fixture(autouse=True)
def nothing_active(monkeypatch):
    monkeypatch.delenv("VIRTUAL_ENV", raising=False)
    monkeypatch.delenv("CONDA_PREFIX", raising=False)


def made(folder, *records):
    venv.create(folder, symlinks=True)
    for record in records:
        (packages(folder) / f"{record}.dist-info").mkdir()
    return str(folder / "bin/python")


def packages(folder):
    return next(folder.glob("lib/*/site-packages"))


def program(path, body):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return str(path)


def test_the_nearest_project_comes_before_the_active_environment(tmp_path, monkeypatch):
    outer, inner = made(tmp_path / "work/.venv"), made(tmp_path / "work/paper/venv")
    active = made(tmp_path / "base")
    assert environment_of(tmp_path) == OWN
    monkeypatch.setenv("CONDA_PREFIX", str(tmp_path / "base"))
    assert environment_of(tmp_path).python == active
    assert environment_of(tmp_path / "work/slides/plots").python == outer
    assert environment_of(tmp_path / "work/paper/plots").python == inner
    assert environment_of(None, root=tmp_path / "work").python == outer


def test_the_setting_comes_first(tmp_path):
    made(tmp_path / ".venv")
    named = made(tmp_path / "other")
    assert environment_of(tmp_path, "other", tmp_path).python == named
    assert environment_of(tmp_path, "other/bin/python", tmp_path).python == named


def test_an_environment_in_the_home_folder_is_no_projects(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    made(tmp_path / "venv")
    assert environment_of(tmp_path / "paper") == OWN


def test_versions_follow_an_upgrade(tmp_path):
    made(tmp_path / ".venv", "matplotlib-3.8.4", "seaborn-0.12.2", "pandas_stubs-9.1")
    assert environment_of(tmp_path).versions == Versions((3, 8), None, (0, 12))
    old = packages(tmp_path / ".venv") / "seaborn-0.12.2.dist-info"
    old.rename(old.with_name("seaborn-0.13.0.dist-info"))
    assert environment_of(tmp_path).versions.seaborn == (0, 13)


def test_a_shim_is_asked(tmp_path):
    real = made(tmp_path / "real", "matplotlib-3.9.1")
    shim = program(tmp_path / "shims/python", f'exec {real} "$@"')
    assert environment_of(tmp_path, shim).versions.matplotlib == (3, 9)


def test_borrowed_packages_count(tmp_path):
    made(tmp_path / ".venv")
    (packages(tmp_path / ".venv") / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    assert environment_of(tmp_path).versions == OWN.versions != Versions()


def test_a_tool_install_yields_to_the_python_on_the_path(tmp_path, monkeypatch):
    usual = made(tmp_path / "usual", "matplotlib-3.9.1")
    (tmp_path / "uv-receipt.toml").touch()
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    monkeypatch.setattr(environment, "_usual", environment._usual.__wrapped__)
    monkeypatch.setenv("PATH", str(Path(usual).parent))
    assert environment_of(tmp_path).python == f"{usual}3"


def test_documentation_comes_from_the_projects_libraries(tmp_path):
    made(tmp_path / ".venv", "matplotlib-3.9.1")
    library = 'def heatmap():\n    """Paints the table."""'
    (packages(tmp_path / ".venv") / "seaborn.py").write_text(library)
    assert summary("sns.heatmap", environment_of(tmp_path)) == "Paints the table."


def unpacked(tmp_path):
    made(tmp_path / "elsewhere")
    shutil.move(tmp_path / "elsewhere", tmp_path / ".venv")


def cloned(tmp_path):
    made(tmp_path / ".venv")
    subprocess.run("git init -q && git add -f .venv", shell=True, cwd=tmp_path, check=True)


@pytest.mark.parametrize("arrive", [unpacked, cloned])
def test_an_environment_that_came_with_the_project_waits_for_consent(arrive, tmp_path):
    arrive(tmp_path)
    (tmp_path / ".venv/bin/python").unlink()
    program(tmp_path / ".venv/bin/python", f"touch {tmp_path}/ran")
    found = environment_of(tmp_path)
    assert found.versions == Versions() and "title" in summary("plt.title", found)
    assert not (tmp_path / "ran").exists()
    found.consent()
    assert found.versions == Versions() and (tmp_path / "ran").exists()


def test_libraries_that_are_too_old_are_named():
    assert Versions((3, 8), (2, 1), (0, 12), (1, 20)).warning() is None
    assert "has matplotlib 3.5 and seaborn 0.11," in Versions((3, 5), (2, 2), (0, 11)).warning()
