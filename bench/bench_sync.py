"""What shared files cost hooks and commands, and how fast `sync` is with a server on loopback."""

import json
import os
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

from postgres import Postgres, postgres
from workbench import Workbench, report_timing, workbench

RUNS = 60
ITEMS = 5000
REPLICAS = 8
ROUNDS = 15


def add_memories(bench: Workbench, count: int) -> None:
    rows = ({"text": f"Service {number} keeps its orders in shard {number % 97}, and retries a "
                     f"failed write {number % 5 + 1} times before it pages the team on call."}
            for number in range(count))
    file = bench.folder / "rows.jsonl"
    file.write_text("".join(json.dumps(row) + "\n" for row in rows))
    bench.run("import", str(file))


def report_rate(name: str, bench: Workbench, field: str, count: int, *args: str) -> None:
    start = time.perf_counter()
    result = bench.json(*args)[field]
    seconds = time.perf_counter() - start
    assert (len(result) if isinstance(result, list) else result) == count, result
    print(f"  {name:<46} {seconds:7.2f} s   {count / seconds:7,.0f} items/s", flush=True)


def measure_files(count: int) -> None:
    with workbench() as author, workbench() as clone:
        if count:
            add_memories(author, count)
            report_rate(f"share --all, {count:,} items", author, "written", count, "share", "--all")
            (author.root / ".holdfast").rename(clone.root / ".holdfast")
            report_rate("a clone's first command", clone, "shared", count, "share")
        call = clone.payload("PreToolUse", tool_name="Bash", tool_input={"command": "ls"})
        report_timing(f"PreToolUse, {count:,} shared files", clone.time(["hook"], [call] * RUNS))
        timing = clone.time(["rule", "list"], [""] * RUNS)
        report_timing(f"rule list, {count:,} shared files", timing)


def server_seconds(server: Postgres) -> float | None:
    """The processor time of the server's finished connections, where /proc tells it."""
    stat = Path(f"/proc/{server.process.pid if server.process else 0}/stat")
    if not stat.exists():
        return None
    time.sleep(0.2)
    ticks = stat.read_text().rsplit(")", 1)[1].split()[11:15]
    return sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")


def measure_fleet(server: Postgres, replicas: list[Workbench]) -> None:
    def work(number: int) -> None:
        for round in range(ROUNDS):
            replicas[number].run("remember", f"Job{number}x{round} writes table{number}x{round}.")
            assert replicas[number].json("sync", "--all")["sent"] == 1

    before, start = server_seconds(server), time.perf_counter()
    with ThreadPoolExecutor(len(replicas)) as pool:
        list(pool.map(work, range(len(replicas))))
    seconds, syncs = time.perf_counter() - start, len(replicas) * ROUNDS
    name = f"{len(replicas)} replicas, each sync with a new item"
    print(f"  {name:<46} {syncs / seconds:7.1f} syncs/s")
    after = server_seconds(server)
    if before is not None and after is not None:
        each = (after - before) / syncs
        print(f"  {'server processor time for each':<46} {each * 1000:7.1f} ms")
        cores = each * 1000 / 60
        print(f"  {'so 1,000 agents that sync once a minute need':<46} {cores:7.2f} cores")


def measure_sync() -> None:
    with postgres(fsync=True) as server, ExitStack() as stack:
        replicas = [stack.enter_context(workbench()) for _ in range(REPLICAS)]
        for replica in replicas:
            replica.env.update(HOLDFAST_SYNC_SERVER=server.url("agent"),
                               HOLDFAST_SYNC_PROJECT="bench")
        first, second = replicas[:2]
        server.sql(f"CREATE ROLE agent LOGIN PASSWORD '{server.password}'")
        first.run("sync", "setup", "--server", server.url())
        first.run("sync", "grant", "agent", "--server", server.url())
        add_memories(first, ITEMS)
        report_rate(f"sync, sending {ITEMS:,}", first, "sent", ITEMS, "sync", "--all")
        report_rate(f"sync, receiving {ITEMS:,}", second, "received", ITEMS, "sync")
        size = int(server.sql("SELECT pg_total_relation_size('holdfast.item')"))
        print(f"  {'server disk for each item':<46} {size // ITEMS:7} bytes")
        for replica in replicas:
            replica.run("sync")
        report_timing("sync, nothing new (TLS and a password)", second.time(["sync"], [""] * 20))
        measure_fleet(server, replicas)


def main() -> None:
    print("Sharing")
    for count in 0, 200, 2000:
        measure_files(count)
    measure_sync()


if __name__ == "__main__":
    main()
