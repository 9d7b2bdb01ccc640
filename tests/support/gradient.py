"""Trains for one step in however many processes it was launched with, and saves the gradient that each would apply."""

import sys
from pathlib import Path

import torch

from ohae.models.encoder import inference
from ohae.models.encoder.network import Network
from ohae.training.loop import train
from ohae.training.mitigations.soc import Soc
from ohae.training.optimiser import Optimiser
from ohae.training.processes import Processes
from support.shortcut import RECORDS, settings


def first_gradient(encoder, alpha, occurrences, monkeypatch):
    """An odd batch, so that the shares are unequal. Without dropout or bf16, only the order of sums differs."""
    gradients = []
    monkeypatch(inference, "has_fast_bf16", lambda device: False)
    monkeypatch(Network, "train", lambda network, mode=True: torch.nn.Module.train(network, False))
    monkeypatch(Optimiser, "update", lambda o, _: gradients.append(torch.cat([p.grad.flatten() for p in o.parameters])))
    soc = Soc(keywords="toy", alpha=alpha, occurrences=occurrences)
    train(encoder, ["hate"], RECORDS[1:], RECORDS, settings(epochs=1, batch_size=15, dropout=0), 0, [soc])
    return gradients[0]


if __name__ == "__main__":
    encoder, folder = map(Path, sys.argv[1:])
    found = {occurrences: first_gradient(encoder, 1, occurrences, setattr) for occurrences in (None, 3)}
    torch.save(found, folder / f"{Processes().index}-of-{Processes().count}.pt")
