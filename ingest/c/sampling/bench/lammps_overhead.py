"""Prints how much more CPU time LAMMPS takes when it is sampled and recorded.

A machine's speed drifts by more than that from run to run. So each pair of runs shares one CPU, at
the same time. This overstates the cost of the background threads, which wake by the wall clock.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

INPUT = """
units lj
lattice fcc 0.8442
region box block 0 10 0 10 0 10
create_box 1 box
create_atoms 1 box
mass 1 1.0
velocity all create 1.44 87287 loop geom
pair_style lj/cut 2.5
pair_coeff 1 1 1.0 1.0 2.5
neigh_modify delay 0 every 10 check no
fix 1 all nve
run ${steps}
"""


def start(directory: Path, steps: int, variables: dict[str, str]) -> "subprocess.Popen[bytes]":
    command = ["lmp", "-in", "input", "-var", "steps", str(steps)]
    command += ["-log", "none", "-screen", "none", "-nocite"]
    # Open MPI would start a daemon for a process without a launcher.
    alone = {"OMPI_MCA_ess_singleton_isolated": "1", "OMP_NUM_THREADS": "1"}
    # Two of them would share the directory of their session.
    alone["TMPDIR"] = tempfile.mkdtemp(dir=directory)
    return subprocess.Popen(command, cwd=directory, env={**os.environ, **alone, **variables})


def cpu_seconds(process: "subprocess.Popen[bytes]") -> float:
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = status
    if status != 0:
        sys.exit(f"lmp failed with the wait status {status}")
    return usage.ru_utime + usage.ru_stime


def measure_pair(library: Path, steps: int, rate: str) -> tuple[float, float]:
    with tempfile.TemporaryDirectory() as name:
        directory = Path(name)
        (directory / "input").write_text(INPUT)
        spool = directory / "spool"
        variables = {
            "LD_PRELOAD": str(library),
            "RANKGROVE_SAMPLE": rate,
            "RANKGROVE_SPOOL": str(spool),
        }
        plain, sampled = start(directory, steps, {}), start(directory, steps, variables)
        seconds = cpu_seconds(plain), cpu_seconds(sampled)
        if not any(b"PairLJCut::compute" in file.read_bytes() for file in spool.glob("*")):
            sys.exit(f"{library} has recorded no samples")
        return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", type=Path, help="the path of librankgrove_mpi.so")
    parser.add_argument("--pairs", type=int, default=5)
    parser.add_argument("--steps", type=int, default=4000)
    parser.add_argument("--rate", default="100", help="samples a second")
    options = parser.parse_args()
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    percents = []
    for _ in range(options.pairs):
        plain, sampled = measure_pair(options.library.resolve(), options.steps, options.rate)
        percents.append(100 * (sampled / plain - 1))
        print(f"plain {plain:.3f} s, sampled {sampled:.3f} s: {percents[-1]:+.2f}%", flush=True)
    print(f"median: {statistics.median(percents):+.2f}% CPU time")


if __name__ == "__main__":
    main()
