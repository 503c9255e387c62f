import _thread
import threading

import linkcast
import numpy as np
import pytest


class Frequency:
    def __init__(self):
        self.seen = []

    def predict(self, past):
        self.seen.append(past)
        return past.matrix(past.window).sum(axis=0)


class Returning:
    def __init__(self, answer):
        self.predict = answer


@pytest.mark.parametrize("protocol", ["paper", "past-only"])
def test_a_python_model_scores_as_its_built_in_twin(example, protocol):
    table = linkcast.evaluate(example, ["frequency", Frequency()], targets=40, protocol=protocol)
    assert table["model"].tolist() == ["frequency", "Frequency"]
    assert table["gain"][1] == 0


def test_it_is_handed_only_the_past(example):
    contacts, model = linkcast.load(example), Frequency()
    linkcast.evaluate(contacts, model, targets=2, protocol="past-only")
    steps = contacts.inspect()["steps"]
    assert [past.steps for past in model.seen] == [steps // 2, steps - 1]
    first = model.seen[0]
    assert set(first.contacts) == set(range(len(first.links)))
    assert len(first.links) < len(contacts.links)


def test_filled_in_candidates_are_scored(example):
    contacts = linkcast.load(example)
    rows = linkcast.candidates(contacts, targets=1)
    rows["score"] = linkcast.tendencies(contacts, step=contacts.inspect()["steps"] // 2)
    assert linkcast.score(contacts, rows, targets=1)["gain"][1] == 0


@pytest.mark.parametrize(
    ("call", "kind", "hint"),
    [
        (lambda _: linkcast.load("absent.csv"), FileNotFoundError, "absent"),
        (lambda _: linkcast.load([1, 2]), TypeError, "data frame"),
        (lambda file: linkcast.load(file, bin="soon"), ValueError, "length of time"),
        (lambda file: linkcast.evaluate(file, "sdd"), ValueError, "no model"),
        (lambda file: linkcast.evaluate(file, tragets=1), ValueError, "unknown key"),
        (lambda file: linkcast.evaluate(file, object()), TypeError, "predict"),
        (lambda file: linkcast.tendencies(file, step=10**9), ValueError, "past the data"),
        (lambda file: linkcast.evaluate(file, Returning(lambda _: [1])), ValueError, "1 scores"),
        (
            lambda file: linkcast.evaluate(file, Returning(lambda _: 1 / 0)),
            ZeroDivisionError,
            "zero",
        ),
        (
            lambda file: linkcast.evaluate(file, Returning(lambda past: past.links[:, 0] * np.nan)),
            ValueError,
            "finite",
        ),
    ],
)
def test_errors_are_ordinary_exceptions(example, call, kind, hint):
    with pytest.raises(kind, match=hint):
        call(example)


def test_other_threads_run_during_long_work_and_ctrl_c_stops_it(example):
    # The timer is Python code, so it fires only if the GIL is free. The work would take hours.
    contacts = linkcast.load(example)
    threading.Timer(0.5, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        linkcast.rollout(contacts, "sd", "sampled", spread="si", runs=5000, seed=list(range(500)))
