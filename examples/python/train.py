"""A training-style loop with worker processes that load batches. Rank 2 has a slow disk."""

import argparse
import os
import random
import time
from concurrent.futures import ProcessPoolExecutor

import rankgrove

BATCH_SIZE = 32
SLOW_RANK = "2"

samples = rankgrove.metric("samples")
best_loss = rankgrove.metric("loss", combine="min")


@rankgrove.region
def load_batch(seed: int) -> list[tuple[float, float]]:
    with rankgrove.region("read"):
        is_slow = SLOW_RANK in (os.environ.get("RANK"), os.environ.get("OMPI_COMM_WORLD_RANK"))
        time.sleep(0.08 if is_slow else 0.01)
    with rankgrove.region("augment"):
        noise = random.Random(seed)
        inputs = [noise.uniform(-1, 1) for _ in range(BATCH_SIZE)]
        return [(x, 3 * x + noise.gauss(0, 0.1)) for x in inputs]


@rankgrove.region("step")
def train_on(batch: list[tuple[float, float]], weight: float) -> float:
    with rankgrove.region("forward"):
        errors = [(weight * x - y, x) for x, y in batch]
        time.sleep(0.004)
    with rankgrove.region("backward"):
        gradient = sum(2 * error * x for error, x in errors) / len(batch)
        time.sleep(0.008)
    samples.record(len(batch))
    best_loss.record(sum(error**2 for error, _ in errors) / len(batch))
    return weight - 0.1 * gradient


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--epochs", type=int, default=30)
    parser.add_argument("--steps", type=int, default=50, help="of each epoch")
    options = parser.parse_args()

    rankgrove.start(parameters={"batch_size": BATCH_SIZE})
    weight = 0.0
    with rankgrove.region("train"):
        for _ in range(options.epochs):
            with rankgrove.region("epoch"), ProcessPoolExecutor(2) as loaders:
                for batch in [loaders.submit(load_batch, seed) for seed in range(options.steps)]:
                    with rankgrove.region("wait for data"):
                        loaded = batch.result()
                    weight = train_on(loaded, weight)
    print(f"job {rankgrove.job()}: weight {weight:.3f}")


if __name__ == "__main__":
    main()
