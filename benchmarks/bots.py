#!/usr/bin/env python3
"""How strong and how fast the bots are. Prints the figures of docs/bots.md and docs/playtesting.md."""

import argparse
import importlib
import json
import resource
import subprocess
import time
from collections.abc import Callable
from typing import Any

DRAGONS = ["dragon-crossing", "dragonic"]


def playtest(binary: str, game: str, bots: str, games: int, *flags: str) -> dict[str, Any]:
    command = [binary, "playtest", game, "--bots", bots, "--games", str(games), "--json", *flags]
    result: dict[str, Any] = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    return result


def strength(binary: str, games: int) -> None:
    matches = [(game, "random") for game in ["connect-four", *DRAGONS]] + [("dragon-crossing", "greedy")]
    for game, rival in matches:
        won = playtest(binary, game, f"mcts:1000,{rival}", games, "--rotate")["bots"]["mcts:1000"]
        low, high = won["interval"]
        print(f"{game}: mcts:1000 wins {won['wins']} of {games} against {rival} ({low:.1%} to {high:.1%})")


def finishing(binary: str, games: int) -> None:
    for game in DRAGONS:
        for bot in ["greedy", "mcts:200"]:
            print(f"{game}: {bot} leaves {playtest(binary, game, bot, games)['unfinished']} of {games} unfinished")


def speed(binary: str, _games: int) -> None:
    def seconds(bot: str, games: int, jobs: int) -> float:
        start, used = time.perf_counter(), resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
        playtest(binary, "dragon-crossing", bot, games, "--jobs", str(jobs))
        wall, cpu = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - used
        print(f"dragon-crossing: {games} {bot} games with --jobs {jobs} take {wall:.1f} s ({cpu:.1f} s of CPU)")
        return wall

    print(f"two jobs are {seconds('greedy', 10_000, 1) / seconds('greedy', 10_000, 2):.2f} times as fast as one")
    seconds("mcts:200", 1000, 2)


def openspiel(binary: str, games: int) -> None:
    """Connect four against OpenSpiel's C++ MCTS, with its solver on and the usual exploration constant of 2."""
    pyspiel: Any = importlib.import_module("pyspiel")
    game = pyspiel.load_game("connect_four")
    results = []
    for seed in range(games):
        ours, state = seed % 2, game.new_initial_state()
        rival = pyspiel.MCTSBot(game, pyspiel.RandomRolloutEvaluator(1, seed), 2.0, 1000, 1000, True, seed, False)
        seat = ["red", "yellow"][ours]
        command = [binary, "play", "connect-four", "--json", "--seed", str(seed), "--bot", f"{seat}=mcts:1000"]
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
    print(f"connect-four: mcts:1000 scores {(won + drawn / 2) / games:.1%} against OpenSpiel (+{won} ={drawn} -{lost})")


def main() -> None:
    parts: list[Callable[[str, int], None]] = [speed, strength, finishing, openspiel]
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
