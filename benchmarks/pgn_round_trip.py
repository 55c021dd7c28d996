#!/usr/bin/env python3
"""Holds rulebox's PGN against python-chess (`pip install chess==2.0.0`), in both directions."""

import argparse
import json
import random
import subprocess
import sys
import tempfile
from pathlib import Path

import chess
import chess.pgn

COMMENTS = ["[%clk 0:03:00]", "see game #2 (or 3", "1-0; no!", "first\n[second]", "café *"]


def random_game(rng: random.Random) -> chess.pgn.Game:
    """A game with comments, marks and variations. Every third starts from a position of its own."""
    board = chess.Board()
    for _ in range(rng.choice([0, 0, rng.randrange(60)])):
        board.push(rng.choice(list(board.legal_moves)))
        if board.is_game_over():
            board.pop()
    game = chess.pgn.Game()
    game.setup(chess.Board(board.fen()))
    grow(game, rng, rng.randrange(200), depth=2)
    end = game.end().board()
    game.headers["Result"] = end.result() if end.is_game_over() else rng.choice(["1-0", "0-1", "1/2-1/2", "*"])
    return game


def grow(node: chess.pgn.GameNode, rng: random.Random, length: int, depth: int) -> None:
    board = node.board()
    for _ in range(length):
        if board.is_game_over():
            return
        move, other = rng.choices(list(board.legal_moves), k=2)
        child = node.add_variation(move)
        if rng.random() < 0.1:
            child.comments = [rng.choice(COMMENTS)]
        if rng.random() < 0.1:
            child.nags.add(rng.randrange(1, 20))
        if depth > 0 and rng.random() < 0.1:
            grow(node.add_variation(other), rng, 4, depth - 1)
        board.push(move)
        node = child


def plain(move: chess.Move) -> str:
    words = ["move", chess.square_name(move.from_square), chess.square_name(move.to_square)]
    return " ".join(words + ([chess.piece_name(move.promotion)] if move.promotion else []))


def spelt(game: chess.pgn.Game) -> list[str]:
    return [node.san() for node in game.mainline()]


def faults(binary: Path, games: list[chess.pgn.Game], folder: Path) -> list[str]:
    theirs, ours = folder / "theirs.pgn", folder / "ours.pgn"
    texts = [game.accept(chess.pgn.StringExporter(columns=[80, None][at % 2])) for at, game in enumerate(games)]
    theirs.write_text("\n\n".join(texts), encoding="utf-8")
    command = [str(binary), "replay", str(theirs), "--rules", "chess", "--json", "--record", str(ours), "--customary"]
    output = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout
    read: list[list[dict[str, str]]] = []
    for position in map(json.loads, output.splitlines()):
        if position["ply"] == 0:
            read.append([])
        else:
            read[-1].append(position["last"])
    found = []
    with ours.open(encoding="utf-8") as file:
        for number, (game, moves) in enumerate(zip(games, read, strict=True), 1):
            if [last["move"] for last in moves] != [plain(move) for move in game.mainline_moves()]:
                found.append(f"game {number}: rulebox reads other moves")
            if [last["customary"] for last in moves] != spelt(game):
                found.append(f"game {number}: rulebox spells a move otherwise")
            back = chess.pgn.read_game(file)
            if back is None or back.errors or spelt(back) != spelt(game) or back.board() != game.board():
                found.append(f"game {number}: python-chess reads another game back")
            elif back.headers["Result"] != game.headers["Result"]:
                found.append(f"game {number}: python-chess reads another result back")
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    rng = random.Random(args.seed)
    games = [random_game(rng) for _ in range(args.games)]
    with tempfile.TemporaryDirectory() as folder:
        found = faults(args.binary, games, Path(folder))
    moves = sum(len(list(game.mainline_moves())) for game in games)
    print("\n".join([*found, f"{len(games)} games, {moves:,} moves, {len(found)} faults"]))
    sys.exit(1 if found else 0)


if __name__ == "__main__":
    main()
