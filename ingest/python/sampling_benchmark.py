"""Prints the CPU time that sampling adds to a training loop, in PyTorch and in plain Python.

Stretches with and without samples take turns in one process, so that a change in the machine's
speed affects them alike. Preload librankgrove_mpi.so to measure what `rankgrove run` does.
"""

import argparse
import importlib
import random
import statistics
import tempfile
import time
from collections.abc import Callable

import rankgrove


def pytorch_step() -> Callable[[], None]:
    torch = importlib.import_module("torch")
    torch.set_num_threads(1)
    torch.manual_seed(1)
    layer = torch.nn.TransformerEncoderLayer(64, 4, 128, batch_first=True)
    model = torch.nn.TransformerEncoder(layer, 2)
    optimizer = torch.optim.Adam(model.parameters())
    batch = torch.randn(8, 16, 64)

    def step() -> None:
        optimizer.zero_grad()
        torch.nn.functional.mse_loss(model(batch), batch).backward()
        optimizer.step()

    return step


def plain_step() -> Callable[[], None]:
    """It never releases the GIL, so the sampler has to ask for it."""
    generator = random.Random(1)
    rows = [[generator.random() for _ in range(32)] for _ in range(256)]
    weights = [0.0] * 32

    def predict(row: list[float]) -> float:
        return sum(weight * value for weight, value in zip(weights, row))

    def step() -> None:
        for row in rows:
            error = predict(row) - row[0]
            weights[:] = (weight - 0.01 * error * value for weight, value in zip(weights, row))

    return step


def run(step: Callable[[], None], seconds: float) -> tuple[float, float]:
    """The process's CPU seconds a step, and the share of them that other threads have used."""
    process, thread, steps = time.process_time(), time.thread_time(), 0
    until = time.monotonic() + seconds
    while time.monotonic() < until:
        step()
        steps += 1
    process, thread = time.process_time() - process, time.thread_time() - thread
    return process / steps, 1 - thread / process


def main() -> None:
    loops = {"pytorch": pytorch_step, "plain": plain_step}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("loop", choices=loops)
    parser.add_argument("--rounds", type=int, default=30)
    parser.add_argument("--rate", type=float, default=100, help="samples a second")
    options = parser.parse_args()
    step = loops[options.loop]()
    run(step, 0.5)
    added, shares = [], []
    with tempfile.TemporaryDirectory() as spool:
        before, _ = run(step, 0.25)
        for _ in range(options.rounds):
            rankgrove.start("benchmark", spool=spool, sample=options.rate)
            run(step, 0.1)
            # As long as the time between flushes, so that it has one.
            sampled, share = run(step, 1)
            rankgrove.stop()
            after, _ = run(step, 0.25)
            added.append(100 * (2 * sampled / (before + after) - 1))
            shares.append(100 * share)
            before = after
    low, median, high = statistics.quantiles(added)
    print(f"{options.loop}: {before * 1000:.2f} ms a step, {options.rounds} rounds")
    print(f"CPU time added           {median:5.2f}%  (quartiles {low:.2f}% and {high:.2f}%)")
    print(f"the recorder's threads   {statistics.median(shares):5.2f}% of the CPU time")


if __name__ == "__main__":
    main()
