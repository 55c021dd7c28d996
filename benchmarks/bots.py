#!/usr/bin/env python3
"""How strong and how fast the bots are. Prints the figures of docs/bots.md and docs/playtesting.md."""

import argparse
import importlib
import json
import os
import resource
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

DRAGONS = ["dragon-crossing", "dragonic"]


def playtest(binary: str, game: str, bots: str, games: int, *flags: str) -> dict[str, Any]:
    command = [binary, "playtest", game, "--bots", bots, "--games", str(games), "--json", *flags]
    result: dict[str, Any] = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    return result


def match(binary: str, game: str, bot: str, rival: str, games: int) -> None:
    won = playtest(binary, game, f"{bot},{rival}", games, "--players", "2", "--rotate")["bots"][bot]
    low, high = won["interval"]
    print(f"{game}: {bot} wins {won['wins']} of {games} against {rival} ({low:.1%} to {high:.1%})")


def strength(binary: str, games: int) -> None:
    for game in ["connect-four", *DRAGONS]:
        match(binary, game, "mcts:1000", "random", games)
    for game in ["caravan", *DRAGONS]:
        match(binary, game, "mcts:100", "greedy", games)
    match(binary, "dragon-crossing", "mcts:1000", "greedy", games)


def judged_games() -> list[str]:
    """The built-in games that have an `evaluate` to learn against."""
    scripts = sorted((Path(__file__).parent.parent / "rulesets").glob("*/rules.rhai"))
    return [script.parent.name for script in scripts if "fn evaluate(" in script.read_text(encoding="utf-8")]


def learning(binary: str, games: int) -> None:
    for game in judged_games():
        with tempfile.TemporaryDirectory() as cache:
            start = time.perf_counter()
            command = [binary, "learn", game, "--players", "2"]
            subprocess.run(command, check=True, stdout=subprocess.DEVNULL, env=os.environ | {"XDG_CACHE_HOME": cache})
            print(f"{game}: `learn` takes {time.perf_counter() - start:.0f} s")
        match(binary, game, "greedy", "random", games)
        match(binary, game, "greedy:learned", "greedy", games)
    for game in ["dragon-crossing", "caravan", "warband"]:
        match(binary, game, "mcts:1000:learned", "greedy:learned", games)


def alarms(binary: str, games: int) -> None:
    """Caravan with its kinds in another order is the same game, and is learned differently."""
    source, runs, different = Path(__file__).parent.parent / "rulesets" / "caravan", 0, 0
    lines = (source / "game.yaml").read_text(encoding="utf-8").splitlines()
    first = lines.index("kinds:") + 1
    for other in range(first + 1, first + 10):
        swapped = lines.copy()
        swapped[first], swapped[other] = lines[other], lines[first]
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "game.yaml").write_text("\n".join(swapped), encoding="utf-8")
            Path(folder, "rules.rhai").write_bytes((source / "rules.rhai").read_bytes())
            for seed in range(1, 4):
                flags = ["--bots", "greedy:learned", "--games", str(games), "--seed", str(seed), "--json"]
                run = subprocess.run([binary, "compare", "caravan", folder, *flags], check=True, stdout=subprocess.PIPE)
                runs, different = runs + 1, different + json.loads(run.stdout)["comparisons"][0]["different"]
    print(f"caravan: learned bots call equivalent rules different in {different} of {runs} comparisons")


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
    parts: list[Callable[[str, int], None]] = [speed, strength, learning, alarms, finishing, openspiel]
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
