#!/usr/bin/env python3
"""How strong and how fast the bots are. Prints the figures of docs/bots.md and docs/playtesting.md."""

import argparse
import importlib
import itertools
import json
import random
import resource
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

DRAGONS = ["dragon-crossing", "dragonic"]
JUDGED = [*DRAGONS, "caravan", "warband", "strandline", "crownwright"]
RULESETS = Path(__file__).parent.parent / "rulesets"


def playtest(binary: str, game: str, bots: str, games: int, *flags: str) -> dict[str, Any]:
    command = [binary, "playtest", game, "--bots", bots, "--games", str(games), "--json", *flags]
    result: dict[str, Any] = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    return result


def match(binary: str, game: str, bot: str, rival: str, games: int) -> None:
    bots = playtest(binary, game, f"{bot},{rival}", games, "--players", "2", "--rotate")["bots"]
    (low, high), won, lost = bots[bot]["interval"], bots[bot]["wins"], bots[rival]["wins"]
    print(f"{game}: {bot} wins {won} of {games} ({low:.1%} to {high:.1%}), and {rival} wins {lost}", flush=True)


def processor_time() -> float:
    return resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime


def strength(binary: str, games: int) -> None:
    for game in ["connect-four", *DRAGONS]:
        match(binary, game, "mcts:1000", "random", games)
    for game in ["caravan", *DRAGONS]:
        match(binary, game, "mcts:100", "greedy", games)
    match(binary, "dragon-crossing", "mcts:1000", "greedy", games)


def learning(binary: str, games: int) -> None:
    """The time is that of learning only if the cache is empty."""
    for game in JUDGED:
        used = processor_time()
        playtest(binary, game, "greedy:learned", 1, "--players", "2")
        print(f"{game}: learning takes {processor_time() - used:.0f} s of CPU")
        match(binary, game, "greedy", "random", games)
        match(binary, game, "greedy:learned", "greedy", games)


def searching(binary: str, games: int) -> None:
    for game in ["dragon-crossing", "caravan", "warband"]:
        match(binary, game, "mcts:1000:learned", "greedy:learned", games)


def alarms(binary: str, games: int) -> None:
    """Strandline with its kinds in another order is the same game, and is learned differently: most of all with
    little effort."""
    lines = (RULESETS / "strandline" / "game.yaml").read_text(encoding="utf-8").splitlines()
    first = lines.index("kinds:") + 1
    kinds = slice(first, lines.index("", first))
    with tempfile.TemporaryDirectory() as top:
        folders = [Path(top, str(number)) for number in range(9)]
        for number, folder in enumerate(folders):
            random.Random(number).shuffle(order := lines[kinds])
            lines[kinds] = order
            folder.mkdir()
            (folder / "game.yaml").write_text("\n".join(lines), encoding="utf-8")
            (folder / "rules.rhai").write_bytes((RULESETS / "strandline" / "rules.rhai").read_bytes())
        pairs, different = list(itertools.combinations(folders, 2)), 0
        for seed, (one, other) in enumerate(pairs):
            flags = ["--bots", "greedy:learned:effort=6", "--players", "2", "--games", str(games), "--seed", str(seed)]
            run = subprocess.run([binary, "compare", one, other, *flags, "--json"], check=True, stdout=subprocess.PIPE)
            different += json.loads(run.stdout)["comparisons"][0]["different"]
    print(f"strandline: learned bots call equivalent rules different in {different} of {len(pairs)} comparisons")


def finishing(binary: str, games: int) -> None:
    for game in DRAGONS:
        for bot in ["greedy", "mcts:200"]:
            print(f"{game}: {bot} leaves {playtest(binary, game, bot, games)['unfinished']} of {games} unfinished")


def speed(binary: str, _games: int) -> None:
    def seconds(bot: str, games: int, jobs: int) -> float:
        start, used = time.perf_counter(), processor_time()
        playtest(binary, "dragon-crossing", bot, games, "--jobs", str(jobs))
        wall, cpu = time.perf_counter() - start, processor_time() - used
        print(f"dragon-crossing: {games} {bot} games with --jobs {jobs} take {wall:.1f} s ({cpu:.1f} s of CPU)")
        return wall

    print(f"two jobs are {seconds('greedy', 10_000, 1) / seconds('greedy', 10_000, 2):.2f} times as fast as one")
    seconds("mcts:200", 1000, 2)


def openspiel(binary: str, games: int) -> None:
    for bot in ["mcts:1000", "mcts:1000:learned"]:
        against_openspiel(binary, bot, games)


def against_openspiel(binary: str, bot: str, games: int) -> None:
    """Connect four against OpenSpiel's C++ MCTS, with its solver on and the usual exploration constant of 2."""
    pyspiel: Any = importlib.import_module("pyspiel")
    game = pyspiel.load_game("connect_four")
    results = []
    for seed in range(games):
        ours, state = seed % 2, game.new_initial_state()
        rival = pyspiel.MCTSBot(game, pyspiel.RandomRolloutEvaluator(1, seed), 2.0, 1000, 1000, True, seed, False)
        seat = ["red", "yellow"][ours]
        command = [binary, "play", "connect-four", "--json", "--seed", str(seed), "--bot", f"{seat}={bot}"]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
            assert process.stdin and process.stdout
            for line in process.stdout:
                position = json.loads(line)
                if position["ply"] > 0:
                    state.apply_action(int(position["last"]["move"].split()[1]) - 1)
                assert state.is_terminal() == ("winners" in position), "the two engines disagree"
                if state.is_terminal():
                    break
                if position["to_move"] != seat:
                    print(f"drop {rival.step(state) + 1}", file=process.stdin, flush=True)
        assert state.is_terminal(), "rulebox stopped early"
        results.append(state.returns()[ours])
    won, drawn, lost = (results.count(result) for result in (1, 0, -1))
    print(f"connect-four: {bot} scores {(won + drawn / 2) / games:.1%} against OpenSpiel (+{won} ={drawn} -{lost})")


def main() -> None:
    parts: list[Callable[[str, int], None]] = [speed, strength, learning, searching, alarms, finishing, openspiel]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", help="the path of an optimised rulebox")
    parser.add_argument("--only", choices=[part.__name__ for part in parts], help="openspiel needs pip's open_spiel")
    parser.add_argument("--games", type=int, default=1000, help="for each match")
    args = parser.parse_args()
    for part in parts:
        if args.only in (None, part.__name__):
            part(args.binary, args.games)


if __name__ == "__main__":
    main()
