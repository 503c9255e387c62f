import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("LINKCAST_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("LINKCAST_OFFLINE", "1")


@pytest.fixture
def example():
    return ROOT / "examples" / "contacts.csv"


@pytest.fixture
def command():
    def run(*arguments):
        line = [sys.executable, "-m", "linkcast", *map(str, arguments)]
        return subprocess.run(line, check=True, stdout=subprocess.PIPE, text=True).stdout

    return run
