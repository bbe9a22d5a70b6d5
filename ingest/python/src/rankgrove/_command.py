"""What an interpreter has been asked to run, known before it runs it."""

import os
import sys

# Scripts and modules, with those below them, that start a job or prepare it.
_TOOLS = (
    *("torchrun", "torch.distributed.run", "torch.distributed.launch", "fabric", "horovodrun"),
    *("accelerate", "accelerate-launch", "deepspeed", "ds", "ds_report"),
    *("mpirun", "mpiexec", "jsrun", "flux-run.py", "flux-submit.py", "flux-batch.py"),
    *("pip", "pip3", "ensurepip", "venv", "virtualenv", "conda", "mamba", "spack", "lsb_release"),
)

_WORKER_COMMANDS = ("from multiprocessing.spawn import", "from multiprocessing.forkserver import")
_WORKER_MODULE = "loky.backend.popen_loky_posix"

# These modules run a script or a module in their place.
_RUNNERS = ("mpi4py", "mpi4py.run", "mpi4py.futures")
_OPTIONS_WITH_VALUE = ("--check-hash-based-pycs", "-rc", "--rc", "-p", "-profile", "--profile")


class Command:
    """At most one of script, module and code is not empty. With none, it reads standard input."""

    def __init__(self, arguments: "list[str]") -> None:
        """The arguments are those after the interpreter's name."""
        self.script = self.module = self.code = ""
        words = iter(arguments)
        for word in words:
            if word in _OPTIONS_WITH_VALUE:
                next(words, "")
            elif not word.startswith("-"):
                self.script = word
                return
            elif word == "-":
                return
            elif not word.startswith("--"):
                # Of the short options only these have a value: the rest of the word, or the next.
                at = _first_of("cmWX", word)
                option = word[at : at + 1]
                value = option and (word[at + 1 :] or next(words, ""))
                if option == "c":
                    self.code = value
                    return
                if option == "m" and value not in _RUNNERS:
                    self.module = value
                    return

    @staticmethod
    def own() -> "Command":
        arguments = getattr(sys, "orig_argv", None) or _read("self/cmdline")
        return Command(arguments[1:])

    def name(self) -> str:
        path = self.script.rstrip("/").removesuffix("/__main__.py")
        module = self.module.removesuffix(".__main__").rpartition(".")[2]
        return os.path.basename(path).removesuffix(".py") or module or "python"

    def folder(self) -> str:
        """What the interpreter is about to put first on sys.path."""
        path = os.path.realpath(self.script)
        return path if os.path.isdir(path) else os.path.dirname(path)

    def is_worker(self) -> bool:
        """Such a process is told later whose worker it is, or it forks workers."""
        return self.module.endswith(_WORKER_MODULE) or any(
            start in self.code for start in _WORKER_COMMANDS
        )

    def is_tool(self) -> bool:
        if self.is_worker():
            return False
        if self.module:
            return any(f"{self.module}.".startswith(tool + ".") for tool in _TOOLS)
        if self.script:
            return os.path.basename(self.script) in _TOOLS
        is_trivial = "\n" not in self.code.strip() if self.code else os.isatty(0)
        return is_trivial and not _is_first_of_job()

    def is_installed(self) -> bool:
        """Whether it is part of some library rather than the user's own program."""
        if self.module:
            top = self.module.partition(".")[0]
            return not (os.path.isdir(top) or os.path.isfile(top + ".py"))
        return not self.script or "-packages/" in self.script


def _first_of(letters: str, word: str) -> int:
    return next((at for at, letter in enumerate(word) if letter in letters), len(word))


def _is_first_of_job() -> bool:
    """Whether it is the very command that the user has asked to sample."""
    if "RANKGROVE_PARENT" in os.environ:
        return False
    inherited = _read(f"{os.getppid()}/environ")
    return bool(inherited) and not any(one.startswith("RANKGROVE_SAMPLE=") for one in inherited)


def _read(file: str) -> "list[str]":
    try:
        with open("/proc/" + file, "rb") as stream:
            return os.fsdecode(stream.read()).split("\0")[:-1]
    except OSError:
        return []
