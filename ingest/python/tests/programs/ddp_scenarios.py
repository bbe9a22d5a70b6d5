"""The PyTorch programs of the scored suite: `forward`, `input` or `healthy`, and a seed.

In each, rank 0's loader is slow, but prefetching hides all of that.
"""

import os
import random
import sys
import time

import torch
from torch import distributed, nn
from torch.utils.data import DataLoader, Dataset

RANK = int(os.environ["RANK"])
SCENARIO = sys.argv[1]
STEPS = 130


def spend(seconds):
    time.sleep(seconds * random.uniform(0.9, 1.1))


class Samples(Dataset):
    def __len__(self):
        return STEPS

    def __getitem__(self, index):
        spend(0.15 if RANK == 0 else 0.4 if SCENARIO == "input" else 0.01)
        return torch.randn(8)


class Model(nn.Module):
    def __init__(self):
        super().__init__()
        self.linear = nn.Linear(8, 1)

    def forward(self, batch, step):
        late = SCENARIO == "forward" and RANK == 1 and step >= STEPS // 2
        spend(0.35 if late else 0.15 if SCENARIO == "healthy" else 0.1)
        return self.linear(batch)


random.seed(1000 * int(sys.argv[2]) + RANK)
distributed.init_process_group("gloo")
model = nn.parallel.DistributedDataParallel(Model())
for step, batch in enumerate(DataLoader(Samples(), num_workers=2)):
    model(batch, step).sum().backward()
distributed.destroy_process_group()
