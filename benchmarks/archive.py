#!/usr/bin/env python3
"""The time and memory that checking an archive of Othello games takes, as tournaments publish them. Needs Unix."""

import argparse
import os
import random
import subprocess
import tempfile
import time
from pathlib import Path

Cell = tuple[int, int]
WAYS = [(files, ranks) for files in (-1, 0, 1) for ranks in (-1, 0, 1) if files or ranks]
CELLS = [(file, rank) for file in range(8) for rank in range(8)]
# Playing is slow in Python, so the archive repeats this many games. The engine keeps nothing between records.
DISTINCT = 300


def flips(board: dict[Cell, int], cell: Cell, seat: int) -> list[Cell]:
    flipped: list[Cell] = []
    for files, ranks in WAYS:
        run, at = [], (cell[0] + files, cell[1] + ranks)
        while board.get(at) == 1 - seat:
            run.append(at)
            at = (at[0] + files, at[1] + ranks)
        if board.get(at) == seat:
            flipped += run
    return flipped


def random_game(rng: random.Random) -> str:
    """Numbered moves with no verb and no passes, and the discs as the result."""
    board: dict[Cell, int] = {(3, 3): 1, (4, 4): 1, (3, 4): 0, (4, 3): 0}
    moves: list[str] = []
    seat, passes = 0, 0
    while passes < 2:
        empty = [cell for cell in CELLS if cell not in board]
        rng.shuffle(empty)
        cell = next((cell for cell in empty if flips(board, cell, seat)), None)
        passes = passes + 1 if cell is None else 0
        if cell is not None:
            board.update(dict.fromkeys([cell, *flips(board, cell, seat)], seat))
            moves.append(f"{'ABCDEFGH'[cell[0]]}{cell[1] + 1}")
        seat = 1 - seat
    white = sum(board.values())
    tags = f'[Event "Open"]\n[Date "2020"]\n[Black "A"]\n[White "B"]\n[Result "{len(board) - white}-{white}"]\n'
    return tags + "".join(f"{at // 2 + 1}. {' '.join(moves[at : at + 2])}\n" for at in range(0, len(moves), 2)) + "\n"


def check(binary: Path, archive: Path) -> tuple[float, int]:
    """Seconds, and the most bytes in memory."""
    start = time.perf_counter()
    command = [str(binary), "replay", str(archive), "--rules", "othello", "--quiet"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        raise SystemExit(f"{archive} was refused")
    return time.perf_counter() - start, usage.ru_maxrss * 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path, help="a release build")
    parser.add_argument("--games", type=int, default=3000, help="in the smaller archive")
    args = parser.parse_args()
    rng = random.Random(1)
    games = [random_game(rng) for _ in range(min(DISTINCT, args.games))]
    print("| games | file | time | memory beyond the file |\n|---:|---:|---:|---:|")
    with tempfile.TemporaryDirectory() as folder:
        archive = Path(folder) / "archive.pgn"
        for count in (args.games, 10 * args.games):
            with archive.open("w") as file:
                file.writelines(games[at % len(games)] for at in range(count))
            size = archive.stat().st_size
            seconds, memory = min(check(args.binary, archive) for _ in range(3))
            print(f"| {count:,} | {size / 1e6:.1f} MB | {seconds:.2f} s | {(memory - size) / 1e6:.1f} MB |", flush=True)


if __name__ == "__main__":
    main()
