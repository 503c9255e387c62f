"""The measures against scikit-learn and plain counts, on scores full of ties."""

import linkcast
import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import average_precision_score, roc_auc_score

K = 7


class Coarse:
    """Only four scores, so nearly everything ties. It keeps them, with what went before."""

    def __init__(self):
        self.scores, self.pasts = {}, {}

    def predict(self, past):
        self.scores[past.steps] = np.minimum(past.matrix(12).sum(axis=0) // 2, 3).astype(float)
        self.pasts[past.steps] = past
        return self.scores[past.steps]


def contacts_at(rows, past, step):
    """The link numbers of a step's contacts; -1 for one that was no candidate."""
    numbers = {frozenset(past.nodes[end] for end in ends): at for at, ends in enumerate(past.links)}
    now = rows[rows["time"] == np.unique(rows["time"])[step]]
    pairs = {frozenset(pair) for pair in zip(now["person_a"], now["person_b"], strict=True)}
    return np.array([numbers.get(pair, -1) for pair in pairs])


def by_definition(scores, contacts):
    known, unseen = contacts[contacts >= 0], np.sum(contacts < 0)
    is_contact = np.isin(np.arange(len(scores)), known)
    others, positives = scores[~is_contact], np.append(scores[known], [-1] * unseen)
    ranks = [1 + np.sum(others > score) + np.sum(others == score) / 2 for score in positives]
    cut = np.sort(scores)[-K]
    share_of_tie = (K - np.sum(scores > cut)) / np.sum(scores == cut)
    found = average_precision_score(is_contact, scores) if len(known) else 0
    return {
        "aupr": found * len(known) / len(contacts),
        "auroc": roc_auc_score([0] * len(others) + [1] * len(positives), [*others, *positives]),
        "mrr": np.mean(1 / np.array(ranks)),
        "precision_at_k": (np.sum(positives > cut) + np.sum(positives == cut) * share_of_tie) / K,
    }


@pytest.mark.parametrize("protocol", ["paper", "past-only"])
def test_each_target_has_the_measures_of_its_definition(example, protocol):
    rows, model = pd.read_csv(example), Coarse()
    measures = ["auroc", "mrr", "precision_at_k"]
    table = linkcast.evaluate(
        example, model, by="target", measures=measures, k=K, targets=150, protocol=protocol
    )
    unseen = 0
    for row in table[table["model"] == "Coarse"].to_dict("records"):
        contacts = contacts_at(rows, model.pasts[row["step"]], row["step"])
        expected = by_definition(model.scores[row["step"]], contacts)
        assert {name: row[name] for name in expected} == pytest.approx(expected)
        unseen += np.sum(contacts < 0)
    assert len(table) == 300 and (unseen > 0) == (protocol == "past-only")


def test_kinds_and_hours_add_up_to_the_whole(example):
    whole, targets, kinds, hours = (
        linkcast.evaluate(example, "last", by=by) for by in (None, "target", "kind", "hour")
    )
    assert (kinds["contact_share"] * kinds["aupr"]).sum() == pytest.approx(whole["aupr"][0])
    assert kinds["aupr_loss"].sum() == pytest.approx(1 - whole["aupr"][0])
    assert targets["hour"].tolist() == pd.to_datetime(targets["time"]).dt.hour.tolist()
    assert hours["aupr"].tolist() == pytest.approx(targets.groupby("hour")["aupr"].mean().tolist())


def test_kinds_of_contact_on_a_worked_example():
    pairs = ["0ab", "0cd", "1ab", "1de", "2ab", "2cd", "2ef"]
    rows = pd.DataFrame([(20 * int(t), i, j) for t, i, j in pairs], columns=["t", "i", "j"])
    kinds = linkcast.evaluate(rows, "last", by="kind", window_steps=1, evaluate_from=0.7)
    assert kinds["contact_kind"].tolist() == ["going on", "resumed", "first ever"]
    assert kinds["contact_share"].tolist() == pytest.approx([1 / 3] * 3)
    assert kinds["aupr"].tolist() == pytest.approx([1 / 2, 3 / 4, 3 / 4])
