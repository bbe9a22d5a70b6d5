"""Prints the CPU time that sampling adds to a training loop, in PyTorch and in plain Python.

The loop runs beside an unsampled copy on one CPU, so that a change in the machine's speed affects
both alike. The recorder's threads go by the wall clock, and are measured once the loop runs alone.
Preload librankgrove_mpi.so and set RANKGROVE_SPOOL to measure what `rankgrove run` does.
"""

import argparse
import importlib
import multiprocessing
import os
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


def cpu_seconds_per_step(step: Callable[[], None], until: float) -> float:
    began, steps = time.thread_time(), 0
    while time.monotonic() < until:
        step()
        steps += 1
    return (time.thread_time() - began) / steps


def main() -> None:
    loops = {"pytorch": pytorch_step, "plain": plain_step}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("loop", choices=loops)
    parser.add_argument("--rounds", type=int, default=10, help="of a second each")
    parser.add_argument("--rate", type=float, default=100, help="samples a second")
    options = parser.parse_args()
    os.sched_setaffinity(0, [max(os.sched_getaffinity(0))])
    step = loops[options.loop]()
    cpu_seconds_per_step(step, time.monotonic() + 0.5)
    ends = [time.monotonic() + 1 + second for second in range(1 + options.rounds)]
    ours, theirs = multiprocessing.Pipe()
    if os.fork() == 0:
        theirs.send([cpu_seconds_per_step(step, end) for end in ends])
        os._exit(0)
    with tempfile.TemporaryDirectory() as spool:
        os.environ.setdefault("RANKGROVE_SPOOL", spool)
        rankgrove.start("benchmark", sample=options.rate)
        sampled = [cpu_seconds_per_step(step, end) for end in ends]
        plain = ours.recv()
        os.wait()
        process, thread = time.process_time(), time.thread_time()
        cpu_seconds_per_step(step, time.monotonic() + 3)
        beside = 100 * ((time.process_time() - process) / (time.thread_time() - thread) - 1)
        rankgrove.stop()
    added = [100 * (one / other - 1) for one, other in zip(sampled[1:], plain[1:])]
    low, median, high = statistics.quantiles(added)
    print(f"{options.loop}: {statistics.median(plain) * 1000:.2f} ms of CPU time a step")
    print(f"added on the loop's thread     {median:5.2f}%  (quartiles {low:.2f}% and {high:.2f}%)")
    print(f"used by the recorder's threads {beside:5.2f}%")
    print(f"in all                         {median + beside:5.2f}%")


if __name__ == "__main__":
    main()
