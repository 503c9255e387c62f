import shutil
import subprocess
import sys
from pathlib import Path

import pytest

pytest.importorskip("snakemake", reason="Snakemake needs Python 3.11")

SNAKEFILE = Path(__file__).parents[2] / "experiments" / "cluster" / "Snakefile"
SPEC = """
datasets = [{ synthetic = { people = 30, steps = 900 } }]
targets = 40
experiments.sweep.models = ["lasso:search_targets=4", { name = "sd", tau = [0.1, 1] }]
more_models = [{ python = "mine.py:Latest", steps = [2, 9] }]
"""
MODEL = """
class Latest:
    def __init__(self, steps):
        self.steps = steps

    def predict(self, past):
        return past.matrix(self.steps).sum(axis=0)
"""


def files(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*.*")}


def test_snakemake_gives_the_bytes_of_a_local_run(tmp_path, command):
    spec = tmp_path / "it's a {sweep}; $(touch oops).toml"
    spec.write_text(SPEC)
    (tmp_path / "mine.py").write_text(MODEL)
    command("run", spec, "--out=local")
    linkcast = Path(sys.executable).with_name("linkcast")
    config = [f"spec={spec}", f"linkcast={linkcast}", "out=2024_01", "cache=shared $HOME"]
    flags = ["--snakefile", SNAKEFILE, "--cores", "2", "--config", *config, "batch_seconds=0.001"]
    line = [sys.executable, "-m", "snakemake", *flags]
    log = subprocess.run(line, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    assert log.returncode == 0 and "0 tasks computed" in log.stdout, log.stdout
    assert len(list(tmp_path.glob(".snakemake/linkcast/*.done"))) > 2
    assert files(tmp_path / "2024_01") == files(tmp_path / "local")
    assert not (tmp_path / "oops").exists()

    shutil.rmtree(tmp_path / "shared $HOME")
    log = subprocess.run(line, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    assert log.returncode == 0 and "\n0 tasks computed" in log.stdout, log.stdout
