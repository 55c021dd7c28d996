"""Times a move's way from one seat to all others at a table with many watchers, and follows the server's memory."""

import argparse
import http.client
import json
import multiprocessing
import os
import random
import selectors
import socket
import subprocess
import tempfile
import time
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

HANDSHAKE = (
    "GET {path}/socket HTTP/1.1\r\nHost: {host}\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
    "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n\r\n"
)
PING, PONG = 0x89, b"\x8a\x80\0\0\0\0"


class Page:
    """A link's socket."""

    def __init__(self, link: str) -> None:
        url = urlsplit(link)
        self.socket = socket.create_connection((url.hostname, url.port or 80))
        self.socket.sendall(HANDSHAKE.format(path=url.path, host=url.netloc).encode())
        self.stream = self.socket.makefile("rb")
        while self.stream.readline().strip():
            pass
        self.frame()

    def frame(self) -> bytes:
        while True:
            opcode, length = self.stream.read(2)
            length = int.from_bytes(self.stream.read({126: 2, 127: 8}[length])) if length > 125 else length
            payload = self.stream.read(length)
            if opcode != PING:
                return payload
            self.socket.sendall(PONG)


def watch(link: str, count: int, pipe: Connection) -> None:
    """For each move, answers with the time at which the last watcher had it."""
    pages = [Page(link) for _ in range(count)]
    pipe.send(0)
    while pipe.recv():
        with selectors.DefaultSelector() as waiting:
            for page in pages:
                waiting.register(page.socket, selectors.EVENT_READ, page)
            while waiting.get_map():
                for key, _ in waiting.select():
                    key.data.frame()
                    waiting.unregister(key.fileobj)
        pipe.send(time.monotonic())


def percentiles(seconds: list[float]) -> str:
    ranked = sorted(seconds)
    return ", ".join(f"p{share} {1000 * ranked[len(ranked) * share // 100]:.1f} ms" for share in (50, 99))


def measure(links: dict[str, Any], pid: int, watchers: int, moves: int) -> str:
    connection = http.client.HTTPConnection(urlsplit(links["host"]).netloc)

    def send(link: str, body: object = None) -> None:
        connection.request("POST" if body else "GET", urlsplit(link).path, json.dumps(body) if body else None)

    def ask(link: str) -> dict[str, Any]:
        send(link)
        return dict(json.load(connection.getresponse()))

    seats = [Page(link) for link in links["seats"].values()]
    pipe, far_end = multiprocessing.Pipe()
    crowd = multiprocessing.Process(target=watch, args=(links["watch"], watchers, far_end), daemon=True)
    crowd.start()
    pipe.recv()
    rng, to_seats, to_all, memory = random.Random(1), [], [], []
    for made in range(moves):
        position = ask(links["host"] + "/position")
        link, body = links["host"] + "/ask", {"ask": "rematch", "revision": position["revision"]}
        if position["to_move"]:
            link = links["seats"][position["to_move"]]
            position = ask(link + "/position")
            link, body = link + "/move", {"move": rng.choice(position["legal"]), "revision": position["revision"]}
        pipe.send(True)
        start = time.monotonic()
        send(link, body)
        for seat in seats:
            seat.frame()
        to_seats.append(time.monotonic() - start)
        connection.getresponse().read()
        to_all.append(pipe.recv() - start)
        if (made + 1) % (moves // 4) == 0:
            pages = int(Path(f"/proc/{pid}/statm").read_text().split()[1])
            memory.append(f"{pages * os.sysconf('SC_PAGE_SIZE') / 1e6:.1f}")
    pipe.send(False)
    crowd.join()
    return f"seats {percentiles(to_seats)}; watchers {percentiles(to_all)}; MB at each quarter {' '.join(memory)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=["dragon-crossing", "chess", "hearts", "warband"])
    parser.add_argument("--binary", default="target/release/rulebox")
    parser.add_argument("--watchers", type=int, default=200)
    parser.add_argument("--moves", type=int, default=2000)
    args = parser.parse_args()
    for game in args.games:
        with tempfile.TemporaryDirectory() as folder:
            command = [args.binary, "serve", game, "--seed", "1", "--port", "0", "--json"]
            environment = os.environ | {"XDG_STATE_HOME": folder}
            with subprocess.Popen(
                command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, env=environment
            ) as server:
                assert server.stdout
                try:
                    links = json.loads(server.stdout.readline())
                    print(f"{game}: {measure(links, server.pid, args.watchers, args.moves)}", flush=True)
                finally:
                    server.kill()


if __name__ == "__main__":
    main()
