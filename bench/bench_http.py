"""`holdfast serve`: 64 clients at once, its memory, and the page's calls on 100,000 memories."""

import http.client
import json
import os
import random
import secrets
import statistics
import subprocess
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from workbench import BIN, Json, Workbench, workbench

CLIENTS = 64
ROUNDS = 5
WRITES_A_ROUND = 8
MEMORIES = 100_000
TOKEN = secrets.token_hex(16)

PAGE_CALLS: list[tuple[str, str, Json]] = [
    ("first page of memories", "page/memories", {}),
    ("last page", "page/memories", {"before": 60}),
    ("a filter that nothing meets", "page/memories", {"origin": "team"}),
    ("search", "recall", {"query": "word17 word230", "limit": 50}),
    ("overview's health", "status", {}),
    ("review queue", "review", {"limit": 100}),
    ("conflicts", "conflicts", {}),
]


@dataclass
class Server:
    pid: int
    address: str

    def connect(self) -> http.client.HTTPConnection:
        return http.client.HTTPConnection(self.address)

    def resident_mb(self) -> float:
        fields = Path(f"/proc/{self.pid}/status").read_text().split("VmRSS:")[1].split()
        return int(fields[0]) / 1024

    def cpu_ms(self) -> float:
        user, system = Path(f"/proc/{self.pid}/stat").read_text().rsplit(")")[-1].split()[11:13]
        return (int(user) + int(system)) * 1000 / os.sysconf("SC_CLK_TCK")


@contextmanager
def serving(bench: Workbench) -> Iterator[Server]:
    with subprocess.Popen([str(BIN), "serve", "--port", "0", "--json"], cwd=bench.root,
                          env={**bench.env, "HOLDFAST_TOKEN": TOKEN},
                          stdout=subprocess.PIPE) as process:
        assert process.stdout
        try:
            yield Server(process.pid, json.loads(process.stdout.readline())["url"].split("//")[1])
        finally:
            process.terminate()


def timed_ms(connection: http.client.HTTPConnection, operation: str, args: Json) -> float:
    started = time.perf_counter()
    connection.request("POST", f"/api/{operation}", json.dumps(args),
                       {"Authorization": f"Bearer {TOKEN}"})
    response = connection.getresponse()
    body = response.read()
    assert response.status == 200, body
    return (time.perf_counter() - started) * 1000


def run_client(server: Server, name: str) -> list[float]:
    connection = server.connect()
    times = []
    for turn in range(WRITES_A_ROUND):
        widget = f"w{name}x{turn}"
        times.append(timed_ms(connection, "remember", {"text": f"{widget} belongs to t{widget}"}))
        times.append(timed_ms(connection, "recall", {"query": widget}))
    connection.close()
    return times


def measure_crowd(bench: Workbench) -> None:
    print(f"{CLIENTS} clients, each alternating remember and recall")
    with serving(bench) as server, ThreadPoolExecutor(CLIENTS) as pool:
        for turn in range(ROUNDS):
            started, cpu_ms = time.perf_counter(), server.cpu_ms()
            names = [f"{turn}c{client}" for client in range(CLIENTS)]
            times = sorted(sum(pool.map(run_client, [server] * CLIENTS, names), []))
            rate = len(times) / (time.perf_counter() - started)
            print(f"  round {turn + 1}: {rate:5.0f} calls/s,"
                  f" {(server.cpu_ms() - cpu_ms) / len(times):.1f} ms of CPU each,"
                  f" median {statistics.median(times):.0f} ms,"
                  f" p99 {times[len(times) * 99 // 100]:.0f} ms,"
                  f" {server.resident_mb():.1f} MB resident")
    kept = bench.json("status")["memories"]
    print(f"  kept {kept} of {CLIENTS * ROUNDS * WRITES_A_ROUND} writes")


def measure_page(bench: Workbench) -> None:
    chance = random.Random(1)
    texts = (" ".join(f"word{int(chance.paretovariate(0.4)) % 20000}" for _ in range(12))
             for _ in range(MEMORIES))
    rows = (json.dumps({"text": text, "key": str(key)}) for key, text in enumerate(texts))
    bench.run("import", "--from", "jsonl", "-", input="\n".join(rows))
    id = bench.json("list", "--limit", "1")["items"][0]["id"]
    print(f"The page's calls on {bench.json('status')['memories']:,} memories, median of 9")
    with serving(bench) as server:
        connection = server.connect()
        for name, operation, args in [*PAGE_CALLS, ("a memory's history", "history", {"id": id})]:
            cpu_ms = server.cpu_ms()
            median = statistics.median(timed_ms(connection, operation, args) for _ in range(9))
            print(f"  {name:30} {median:6.1f} ms, {(server.cpu_ms() - cpu_ms) / 9:4.0f} ms of CPU")


def main() -> None:
    for measure in (measure_crowd, measure_page):
        with workbench() as bench:
            measure(bench)


if __name__ == "__main__":
    main()
