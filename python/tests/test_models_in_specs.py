"""Python classes and files of predictions as models of a spec."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import linkcast
import pandas as pd
import pytest

ROOT = Path(__file__).parents[2]
TOY = 'datasets = [{ name = "toy", synthetic = { people = 30, steps = 700 } }]\n'
SD = """
import numpy as np

class Decay:
    def __init__(self, tau=0.5):
        self.tau = tau

    def predict(self, past):
        links, ages = past.latest(past.window)
        return np.bincount(links, np.exp(-self.tau * ages), minlength=len(past.links))
"""


def follow(page):
    """Saves each block that has a file name, and runs each `sh` block."""
    shutil.copytree(ROOT / "examples", "examples")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    for block in (ROOT / "docs" / page).read_text().split("```")[1::2]:
        heading, body = block.split("\n", 1)
        if heading == "sh":
            subprocess.run(["sh", "-ec", body], check=True, env=os.environ | {"PATH": path})
        elif " " in heading:
            Path(heading.split()[1]).write_text(body)


def test_the_tutorial_leads_to_the_papers_figures_and_recomputes_only_an_edit(command):
    follow("your-model.md")
    out = Path("out/follow-up")
    for name in ["figures/fig04_models.svg", "figures/fig07_recall.svg", "tables/leaderboard.tex"]:
        assert "PowerLaw" in (out / name).read_text()
    assert (out / "figures/fig04_models.pdf").read_bytes().startswith(b"%PDF")

    assert "better" in command("compare", "out/one", "out/three")

    line = ["run", "follow-up.toml", "--only=fig04", "--only=fig07", "--json"]
    assert json.loads(command(*line))["computed"] == 0
    Path("mine.py").write_text(Path("mine.py").read_text().replace("1.0 + ages", "2.0 + ages"))
    tasks = json.loads(command(*line, "--dry-run"))
    assert all(task["cached"] != ("PowerLaw" in task["task"]) for task in tasks)
    assert json.loads(command(*line))["computed"] == 8


@pytest.mark.parametrize("protocol", ["paper", "past-only"])
def test_sd_in_python_gives_the_built_in_numbers_with_every_strategy(protocol):
    Path("mine.py").write_text(SD)
    Path("spec.toml").write_text(f"""{TOY}
        protocol = "{protocol}"
        more_models = [{{ python = "mine.py:Decay" }}]
        experiments.short.models = ["sd"]
        [experiments.long]
        kind = "long-term"
        starts = 8
        strategies = ["repeated", "recursive", "ranked", "allocated", "sampled", "replay"]
        models = ["sd"]""")
    tables = linkcast.run("spec.toml")
    assert tables["short"]["gain"][1] == pytest.approx(0, abs=1e-9)
    recall = tables["long"].pivot(index="strategy", columns="model", values="weighted_recall")
    assert recall["Decay"].tolist() == pytest.approx(recall["sd"].tolist(), abs=1e-9)


def test_an_edit_to_an_imported_module_is_noticed_in_the_same_process():
    Path("models").mkdir()
    Path("models/mine.py").write_text("import rate\n" + SD.replace("= tau", "= rate.TAU"))
    spec = Path("models/spec.toml")
    spec.write_text(f'{TOY}experiments.short.models = ["sd:tau=0.01", "mine.py:Decay"]')
    gains = []
    for tau in ("0.50", "0.01"):
        Path("models/rate.py").write_text(f"TAU = {tau}")
        gains.append(linkcast.run(spec)["short"]["gain"][1])
    assert gains[0] > 0.05 and gains[1] == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize(
    ("code", "entry", "hints"),
    [
        (SD.replace("return", "return 1 / 0 *"), "", ["ZeroDivisionError", 'mine.py", line 10']),
        (SD + "def (", "", ["spec.toml: line 2", "SyntaxError"]),
        (SD.replace("Decay", "Other"), "", ["no class `Decay`"]),
        (SD, ", tua = 1", ["spec.toml: line 2", "tua"]),
    ],
)
def test_a_mistake_in_the_model_is_shown_where_it_is(code, entry, hints):
    Path("mine.py").write_text(code)
    models = f'["sd", {{ python = "mine.py:Decay"{entry} }}]'
    Path("spec.toml").write_text(f"{TOY}experiments.short.models = {models}")
    with pytest.raises(ValueError) as raised:
        linkcast.run("spec.toml")
    assert all(hint in str(raised.value) for hint in hints), raised.value
    assert "_driver.py" not in str(raised.value)


def test_an_argument_may_have_the_name_of_a_setting(example):
    Path("mine.py").write_text(SD.replace("tau", "window").replace("past.window", "300"))
    models = ["sd", {"python": "mine.py:Decay", "window": [0.5, 0.01]}]
    table = linkcast.evaluate(example, models, targets=20, window=0.25)
    assert table["window"].tolist() == [0.25] * 3
    assert table["model_window"].tolist()[1:] == [0.5, 0.01]


def test_two_runs_are_compared_in_python():
    Path("spec.toml").write_text(f'{TOY}experiments.short.models = ["last", "sd"]')
    linkcast.run("spec.toml", "a")
    linkcast.run("spec.toml", "b", set={"sd.tau": 0.01})
    settings, changes = linkcast.compare("a", "b")
    assert "sd.tau" in settings["setting"].tolist()
    pd.testing.assert_series_equal(changes["model"], pd.Series(["sd"], name="model"))
