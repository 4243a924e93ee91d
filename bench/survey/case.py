"""The lines of cases.txt."""

import itertools
import re
from dataclasses import dataclass
from pathlib import Path

FAMILIES = ("perceptron", "hopfield", "spiking")


@dataclass
class Case:
    words: list[str]
    is_large: bool
    # This names the function in plain_*.py that does the same, or is empty.
    plain: str

    @property
    def command(self) -> list[str]:
        return self.words[: 2 if self.words[0] in FAMILIES else 1]

    @property
    def files(self) -> list[str]:
        return list(itertools.takewhile(lambda word: not word.startswith("--"), self.words[len(self.command) :]))

    @property
    def options(self) -> dict[str, str]:
        """Return the value of each option, which is "true" for a switch."""
        options = {}
        for word, following in zip(self.words, [*self.words[1:], "--"], strict=True):
            if word.startswith("--"):
                options[word[2:]] = "true" if following.startswith("--") else following
        return options

    @property
    def leaves_inputs(self) -> bool:
        """Report whether later cases may read what this one writes."""
        return self.command[-1] in ("learn", "store") or "out" in self.options and self.command != ["reproduce"]


def read_cases() -> list[Case]:
    cases = []
    for line in Path(__file__).with_name("cases.txt").read_text().splitlines():
        if not line or line.startswith("#"):
            continue
        command, _, plain = line.partition(" = ")
        for is_large in False, True:
            words = [word.split("|")[-1 if is_large else 0] for word in command.split()]
            cases.append(Case(words, is_large, plain))
    return cases


@dataclass
class Options:
    """The files and options of a case, with the defaults of its command."""

    files: list[str]
    texts: dict[str, str]

    def text(self, name: str) -> str:
        return self.texts.get(name, "")

    def number(self, name: str, default: float = 0) -> float:
        """Return a number without its unit, but a time in ms."""
        found = re.fullmatch(r"(-?[\d.]+(?:e-?\d+)?)(.*)", self.text(name))
        if not found:
            return default
        return float(found[1]) * (1000 if found[2] == "s" else 1)

    def count(self, name: str) -> int:
        return int(self.number(name))
