"""Time every command and option, small and large: through the program, Go and Python, and beside plain NumPy.

`make survey` runs this. Words after the name of the Go program choose the cases that contain them all.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import reduce
from pathlib import Path

import plain
from case import Case, read_cases
from inputs import write_inputs

import spinwalk
from spinwalk._program import program

HEADER = "| Command | One thread | All threads | Memory | Go | Python | NumPy | Ratio |"
DESCRIPTION = json.loads(subprocess.run([program(), "describe"], capture_output=True, check=True).stdout)
COMMANDS = {command["name"]: command for command in DESCRIPTION["commands"]}
# The Go program exits so if a case needs more than a study's parameters and seeds.
NOT_A_STUDY = 3


def run(words: list[str], threads: int | None) -> tuple[int, int]:
    """Run a program, and return its status and its peak memory in MB."""
    environment = os.environ | ({"GOMAXPROCS": str(threads)} if threads else {})
    # A child's peak memory starts at that of its parent, so GNU time stands between the two.
    with tempfile.NamedTemporaryFile("r") as report:
        measured = ["/usr/bin/time", "--quiet", "--format=%M", f"--output={report.name}", *words]
        done = subprocess.run(
            measured, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, check=False
        )
        if done.returncode not in (0, NOT_A_STUDY):
            sys.exit(f"{' '.join(words)}\n{done.stderr}")
        return done.returncode, int(report.read()) // 1000


def call_python(case: Case) -> None:
    keywords = {name.replace("-", "_"): True if value == "true" else value for name, value in case.options.items()}
    keywords.pop("format", None)
    if "lambda" in keywords:
        keywords["lambda_"] = keywords.pop("lambda")
    reduce(getattr, case.command, spinwalk)(*case.files, **keywords).summary  # type: ignore[operator]  # noqa: B018


def timed(case: Case, action: Callable[[], object]) -> float:
    """Return the seconds of an action. It finds no run folder or memory that it could go on with."""
    if "out" in case.options:
        shutil.rmtree(case.options["out"], ignore_errors=True)
    if case.command == ["hopfield", "store"]:
        Path(case.options["memory"]).unlink(missing_ok=True)
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def measure(case: Case, go_program: str) -> str:
    outcomes: list[tuple[int, int]] = []
    one_thread = timed(case, lambda: run([program(), *case.words], 1))
    all_threads = timed(case, lambda: outcomes.append(run([program(), *case.words], None)))
    study = [" ".join(case.command), *case.files, *(f"{name}={value}" for name, value in case.options.items())]
    go = timed(case, lambda: outcomes.append(run([go_program, *study], None)))
    python = timed(case, lambda: call_python(case))
    (_, megabytes), (go_status, _) = outcomes

    cells = [f"`{' '.join(case.words)}`", f"{one_thread:.3f} s", f"{all_threads:.3f} s", f"{megabytes} MB"]
    cells += ["" if go_status == NOT_A_STUDY else f"{go:.3f} s", f"{python:.3f} s"]
    if not case.plain:
        return f"| {' | '.join(cells)} | | |"
    defaults = {option["name"]: option["default"] for option in COMMANDS[" ".join(case.command)]["options"]}
    numpy = plain.seconds(case, defaults)
    return f"| {' | '.join(cells)} | {numpy:.3f} s | {numpy / one_thread:.1f}× |"


def untimed_options(cases: list[Case]) -> list[str]:
    """List the options that no case has, of the commands that some case has."""
    timed_options = {option for case in cases for option in case.options}
    names = {option["name"] for case in cases for option in COMMANDS[" ".join(case.command)]["options"]}
    return sorted(names - timed_options)


def main(go_program: str, *wanted: str) -> None:
    spinwalk.settings.progress = False
    cases = read_cases()
    print(HEADER, "| --- " * (HEADER.count("|") - 1) + "|", sep="\n")
    for is_large in False, True:
        with tempfile.TemporaryDirectory() as folder:
            os.chdir(folder)
            write_inputs(Path(folder), is_large)
            for case in cases:
                if case.is_large != is_large:
                    continue
                if set(wanted) <= set(case.words):
                    print(measure(case, go_program), flush=True)
                elif case.leaves_inputs:
                    run([program(), *case.words], None)
    print(f"\nNo case has the options {', '.join(untimed_options(cases))}.")


if __name__ == "__main__":
    main(*sys.argv[1:])
