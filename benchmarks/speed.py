#!/usr/bin/env python3
"""Random playouts against OpenSpiel's C++ games, side by side on one core. Prints the tables of docs/speed.md.

Needs Linux, g++ and `pip install open_spiel==2.0.2`.
"""

import argparse
import ctypes
import json
import os
import subprocess
import time
from pathlib import Path
from statistics import geometric_mean, median

import pyspiel  # type: ignore[import-not-found,import-untyped,unused-ignore]

ROOT = Path(__file__).resolve().parent.parent
ROUNDS = 5
CLASSICS = {
    "tic-tac-toe": "tic_tac_toe",
    "connect-four": "connect_four",
    "othello": "othello",
    "breakthrough": "breakthrough",
    "hex": "hex(board_size=11)",
    "pig": "pig",
    "leduc-poker": "leduc_poker",
    "hearts": "hearts",
}
BY_MOVES = {"chess": "chess", "go": "go(board_size=9)", "draughts": "checkers"}
# Warband has no twin there, so its speed is scaled to a machine on which OpenSpiel plays so many games of Hearts a second.
HEARTS = 40_000


def build_peer() -> ctypes.CDLL:
    module = Path(pyspiel.__file__)
    headers = module.parent / "open_spiel"
    library = ROOT / "target" / "peer.so"
    library.parent.mkdir(exist_ok=True)
    includes = [f"-I{folder}" for folder in (module.parent, headers / "abseil-cpp", headers / "json/include")]
    flags = ["-std=c++20", "-O3", "-DNDEBUG", "-shared", "-fPIC", *includes]
    subprocess.run(["g++", *flags, ROOT / "benchmarks/peer.cc", module, "-o", library], check=True)
    peer = ctypes.CDLL(str(library))
    for timer in (peer.playouts_per_second, peer.moves_per_second):
        timer.argtypes, timer.restype = [ctypes.c_char_p, ctypes.c_double], ctypes.c_double
    return peer


class Rulebox:
    def __init__(self, binary: Path, seconds: float) -> None:
        self.binary, self.seconds = binary, seconds

    def bench(self, field: str, game: str) -> float:
        command = [str(self.binary), "bench", *game.split(), "--seconds", str(self.seconds), "--json"]
        return float(json.loads(subprocess.check_output(command))[field])

    def ratio(self, field: str, one: str, other: str) -> float:
        return median(self.bench(field, one) / self.bench(field, other) for _ in range(ROUNDS))

    def games(self) -> list[str]:
        listing = subprocess.check_output([self.binary, "list"], text=True)
        return [line.split()[0] for line in listing.splitlines()[1:]]

    def start_up_ms(self, game: str) -> float:
        """From launching the process until it has printed the first position and ended."""
        start = time.perf_counter()
        subprocess.run([self.binary, "play", game, "--json"], input=b"", capture_output=True, check=True)
        return 1000 * (time.perf_counter() - start)

    def peak_mb(self, game: str, after: list[float]) -> list[float]:
        """The peak resident memory of one run, read at each of these seconds."""
        command = [str(self.binary), "bench", game, "--seconds", "3600"]
        peaks, start = [], time.perf_counter()
        with subprocess.Popen(command) as process:
            for moment in after:
                time.sleep(max(0.0, start + moment - time.perf_counter()))
                status = Path(f"/proc/{process.pid}/status").read_text()
                peaks.append(int(status.split("VmHWM:")[1].split()[0]) / 1024)
            process.kill()
        return peaks


def row(game: str, pairs: list[tuple[float, float]]) -> float:
    """Prints a row of a table from pairs of rates, ours first, and gives the ratio."""
    ratio = median(mine / theirs for mine, theirs in pairs)
    mine, theirs = (median(side) for side in zip(*pairs, strict=True))
    print(f"| {game} | {mine:,.0f} | {theirs:,.0f} | {ratio:.2f} |", flush=True)
    return ratio


def against_openspiel(ours: Rulebox, peer: ctypes.CDLL) -> None:
    def rates(field: str, game: str, name: str) -> list[tuple[float, float]]:
        timer = getattr(peer, f"{field}_per_second")
        return [(ours.bench(f"{field}_per_s", game), timer(name.encode(), ours.seconds)) for _ in range(ROUNDS)]

    print("| playouts a second | rulebox | OpenSpiel | ratio |\n|---|---:|---:|---:|")
    ratios = [row(game, rates("playouts", game, name)) for game, name in CLASSICS.items()]
    print(f"| geometric mean | | | {geometric_mean(ratios):.2f} |")
    print("\n| moves a second | rulebox | OpenSpiel | ratio |\n|---|---:|---:|---:|")
    for game, name in BY_MOVES.items():
        row(game, rates("moves", game, name))
    scaled = [
        ours.bench("moves_per_s", "warband") * HEARTS / peer.playouts_per_second(b"hearts", ours.seconds)
        for _ in range(ROUNDS)
    ]
    print(f"| warband, where OpenSpiel plays {HEARTS:,} games of Hearts | {median(scaled):,.0f} | | |")


def against_older(ours: Rulebox, older: Rulebox) -> None:
    print("\n| moves a second | rulebox | the older build | ratio |\n|---|---:|---:|---:|")
    ratios = []
    for folder in sorted((ROOT / "benchmarks/plain").iterdir()):
        game = os.path.relpath(folder)
        pairs = [(ours.bench("moves_per_s", game), older.bench("moves_per_s", game)) for _ in range(ROUNDS)]
        ratios.append(row(folder.name, pairs))
    print(f"| geometric mean | | | {geometric_mean(ratios):.2f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", type=Path, help="time this build, and not a new release build")
    parser.add_argument("--seconds", type=float, default=0.5, help="of each timing")
    parser.add_argument("--older", type=Path, help="another build, to time benchmarks/plain against")
    args = parser.parse_args()
    if args.binary is None:
        subprocess.run(["cargo", "build", "--release"], cwd=ROOT, check=True)
    ours, peer = Rulebox(args.binary or ROOT / "target/release/rulebox", args.seconds), build_peer()
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})

    against_openspiel(ours, peer)
    if args.older is not None:
        against_older(ours, Rulebox(args.older, args.seconds))

    print("\n| measure | result |\n|---|---:|")
    for game in ("dragon-crossing", "dragonic"):
        print(
            f"| {game}, compiled against `--interpret` | {ours.ratio('moves_per_s', game, f'{game} --interpret'):.0f}x |"
        )
    growth = ours.ratio("moves_per_s", "hex --set size=6", "hex --set size=19")
    print(f"| time a move, hex 19 against hex 6 | {growth:.1f}x |")
    start_up = max(median(ours.start_up_ms(game) for _ in range(ROUNDS)) for game in ours.games())
    print(f"| launch to first position, slowest built-in | {start_up:.0f} ms |")
    print(
        f"| memory of `bench`, largest built-in | {max(ours.peak_mb(game, [0.3])[0] for game in ours.games()):.1f} MB |"
    )
    early, late = ours.peak_mb("dragon-crossing", [1, 10])
    print(f"| memory of `bench dragon-crossing` after 1 s and 10 s | {early:.1f} and {late:.1f} MB |")


if __name__ == "__main__":
    main()
