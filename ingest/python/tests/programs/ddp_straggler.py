"""Rank 1 holds the job up from half way, in `forward`. It does not know of Rankgrove.

Rank 0's loader is slower, but prefetching hides all of that.
"""

import os
import time

import torch
from torch import distributed, nn
from torch.utils.data import DataLoader, Dataset

RANK = int(os.environ["RANK"])
STEPS = 60


class Samples(Dataset):
    def __len__(self):
        return STEPS

    def __getitem__(self, index):
        time.sleep(0.15 if RANK == 0 else 0.01)
        return torch.randn(8)


class Model(nn.Module):
    def __init__(self):
        super().__init__()
        self.linear = nn.Linear(8, 1)

    def forward(self, batch, step):
        time.sleep(0.4 if RANK == 1 and step >= STEPS // 2 else 0.1)
        return self.linear(batch)


distributed.init_process_group("gloo")
model = nn.parallel.DistributedDataParallel(Model())
for step, batch in enumerate(DataLoader(Samples(), num_workers=2)):
    model(batch, step).sum().backward()
distributed.destroy_process_group()
