import copy

import torch
from torch import nn

from ohae.training.optimiser import UsedEmbeddings


def test_tuning_only_the_used_embeddings_equals_adam_on_the_whole_table():
    torch.manual_seed(0)
    table = nn.Embedding(10, 4)
    whole = copy.deepcopy(table)
    used = UsedEmbeddings(table, {1, 3, 7})
    ours, theirs = torch.optim.Adam([used.parameter], lr=0.1), torch.optim.Adam(whole.parameters(), lr=0.1)
    for ids in ([1, 3, 3], [7], [1, 7]):
        for embedding in (table, whole):
            embedding(torch.tensor(ids)).square().sum().backward()
        used.take_gradient()
        ours.step()
        used.write_back()
        theirs.step()
        theirs.zero_grad()
    torch.testing.assert_close(table.weight, whole.weight)
