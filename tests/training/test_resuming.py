import logging
from dataclasses import dataclass

import pytest
import torch

from ohae.training.loop import train
from ohae.training.mitigations.soc import Soc
from support.shortcut import RECORDS, settings

SETTINGS = settings(epochs=6, validate_every=4, schedule="halve_on_drop")


@dataclass(repr=False)
class Fuse:
    """Stops training at a step, and counts the steps taken."""

    blows_at: int = 0
    steps: int = 0

    def __repr__(self):
        return "Fuse()"

    def penalty(self, step):
        self.steps += 1
        if self.steps == self.blows_at:
            raise KeyboardInterrupt
        return 0.0


def run(encoder, folder, fuse, records=RECORDS, chosen=SETTINGS, seed=0, alpha=0.1):
    penalties = [Soc(keywords="toy", alpha=alpha, occurrences=2), fuse]
    return train(encoder, ["hate"], records, RECORDS, chosen, seed, penalties, folder)


@pytest.fixture
def killed(encoder, tmp_path):
    with pytest.raises(KeyboardInterrupt):
        run(encoder, tmp_path, Fuse(blows_at=11))
    return tmp_path


def test_a_killed_run_goes_on_and_ends_with_the_same_weights(encoder, killed):
    unbroken, resumed = run(encoder, None, Fuse()), run(encoder, killed, fuse := Fuse())
    assert fuse.steps == 12 - 8
    assert resumed.curve == unbroken.curve
    torch.testing.assert_close(resumed.model.network.state_dict(), unbroken.model.network.state_dict(), rtol=0, atol=0)


@pytest.mark.parametrize(
    "change",
    [
        {"records": [RECORDS[0].labelled(hate=False), *RECORDS[1:]]},
        {"chosen": SETTINGS.model_copy(update={"dropout": 0.2})},
        {"seed": 1},
        {"alpha": 0.2},
    ],
)
def test_a_checkpoint_of_other_data_or_settings_is_not_used(encoder, killed, change):
    run(encoder, killed, fuse := Fuse(), **change)
    assert fuse.steps == 12


@pytest.mark.parametrize("damage", [lambda b: b[:-500], lambda b: b[: len(b) // 2] + bytes(64) + b[len(b) // 2 + 64 :]])
def test_a_damaged_checkpoint_is_named_and_not_used(encoder, killed, damage, caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("ohae"), "propagate", True)
    [path] = killed.iterdir()
    path.write_bytes(damage(path.read_bytes()))
    run(encoder, killed, fuse := Fuse())
    assert fuse.steps == 12
    assert f"{path} is damaged" in caplog.text
