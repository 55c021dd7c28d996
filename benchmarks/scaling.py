#!/usr/bin/env python3
"""How much longer an input ten times as large takes. Prints the table of docs/limits.md."""

import argparse
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SCRIPT = """
fn moves(g) { g.offer("draw"); }
fn on_draw(g) { g.deck.draw(g.me.hand, g.deck.count); g.tie("dealt"); }
"""


def long_record(folder: Path, moves: int) -> list[str]:
    (folder / "long.record").write_text('[Game "pig"]\n' + "roll\n* die: 1\n" * moves)
    return ["replay", "long.record", "--json"]


def many_records(folder: Path, games: int) -> list[str]:
    (folder / "many.record").write_text('[Game "tic-tac-toe"]\nplace a1\nplace b2\nplace c3\n' * games)
    return ["replay", "many.record", "--json"]


def deck(keys: str) -> Callable[[Path, int], list[str]]:
    def write(folder: Path, cards: int) -> list[str]:
        (folder / "rules.rhai").write_text(SCRIPT)
        (folder / "game.yaml").write_text(
            "seats: [a, b]\nkinds: { card: { each: { n: 1..50 }, name: 'c{n}' } }\nactions: { draw: {} }\nzones:\n"
            f"  deck: {{ {keys}seen_by: nobody, start: {{ card: {cards // 50} }} }}\n"
            "  hand: { per_seat: true, seen_by: owner }\n"
        )
        return ["play", ".", "--bot", "a=random", "--seed", "1", "--json"]

    return write


CASES = [
    ("moves in a record", long_record, 9_000),
    ("records in a file", many_records, 2_000),
    ("cards in a bag, all drawn", deck(""), 10_000),
    ("cards in a shuffled pile, all drawn", deck("ordered: true, shuffled: true, "), 10_000),
]


def seconds(binary: Path, write: Callable[[Path, int], list[str]], size: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        command = [str(binary), *write(Path(folder), size)]
        times = []
        for _ in range(3):
            start = time.perf_counter()
            subprocess.run(command, cwd=folder, input=b"", stdout=subprocess.DEVNULL, check=True)
            times.append(time.perf_counter() - start)
        return min(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", type=Path, help="time this build, and not a new release build")
    binary = parser.parse_args().binary
    if binary is None:
        subprocess.run(["cargo", "build", "--release"], cwd=ROOT, check=True)
        binary = ROOT / "target/release/rulebox"
    print("| input | from | to | time |\n|---|---:|---:|---:|")
    for name, write, size in CASES:
        small, large = (seconds(binary.resolve(), write, count) for count in (size, 10 * size))
        print(f"| {name} | {size:,} | {10 * size:,} | {large / small:.1f}x |", flush=True)


if __name__ == "__main__":
    main()
