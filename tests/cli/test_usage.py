"""`usage`: counting once, reading incrementally, pricing and printing."""

import csv
import io
import json
import os
import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from http_rig import READ_TOKEN, Server
from transcripts import answer, append, folder

MILLION = 1_000_000
KINDS = ("input_tokens", "output_tokens", "cache_read_tokens", "cache_write_tokens")


def totals(project, *args):
    result = project.json("usage", *args)
    return tuple(result[kind] for kind in KINDS)


def inputs_by(project, dimension, *args):
    rows = project.json("usage", *args)["by"][dimension]
    return {row["key"]: row["input_tokens"] for row in rows}


def set_prices(project, text):
    project.configure("")
    (project.home / "holdfast" / "prices.txt").write_bytes(text.encode())


def test_no_transcripts_is_an_empty_result(project):
    assert totals(project) == (0, 0, 0, 0)
    assert "No transcripts in" in project.run("usage").stdout
    assert "no folder" in project.run("usage", "--transcripts", "nowhere", status=1).stderr


def test_an_answer_counts_once_with_its_last_output(project):
    append(project, *(answer(10, output, 30, 40, id="same") for output in (1, 1, 250)))
    append(project, answer(10, 1, 30, 40, id="same"), answer(1, 2, 3, 4), name="shop/fork.jsonl")
    assert totals(project) == (11, 252, 33, 44)


def test_one_message_id_under_two_request_ids_is_two_requests(project):
    append(project, answer(5, id="same", requestId="a"), answer(7, id="same", requestId="b"))
    assert totals(project)[0] == 12


def test_only_what_is_new_is_read(project):
    first, second = answer(10, 1, id="same"), answer(10, 90, id="same")
    append(project, first)
    assert project.json("usage")["bytes_read"] == len(first)
    assert project.json("usage")["bytes_read"] == 0
    append(project, second)
    result = project.json("usage")
    assert (result["bytes_read"], result["input_tokens"], result["output_tokens"]) == \
        (len(second), 10, 90)


@pytest.mark.parametrize("seed", range(3))
def test_a_file_that_grows_by_any_pieces_gives_the_same_totals(project, seed):
    rng = random.Random(seed)
    counts = [[rng.randrange(1, 9000) for _ in KINDS] for _ in range(20)]
    text = "".join(answer(a, output, c, d, id=f"m{n}")
                   for n, (a, b, c, d) in enumerate(counts) for output in (1, b))
    cuts = [0, *sorted(rng.sample(range(len(text)), 12)), len(text)]
    for start, end in zip(cuts, cuts[1:]):
        append(project, text[start:end])
        assert project.json("usage")["broken_lines"] == 0
    assert totals(project) == tuple(map(sum, zip(*counts)))


def test_the_clients_deleted_transcripts_stay_counted_but_a_named_folder_is_as_it_is(project):
    named = ("--transcripts", folder(project))
    old = append(project, answer(100), name="shop/old.jsonl")
    kept = append(project, answer(20))
    assert totals(project)[0] == totals(project, *named)[0] == 120
    old.unlink()
    assert (totals(project)[0], totals(project, *named)[0]) == (120, 20)
    kept.write_text(answer(3) + answer(4))
    assert (totals(project)[0], totals(project, *named)[0]) == (127, 7)


def test_odd_lines_and_files_do_not_stop_the_count(project):
    quoted = json.dumps({"type": "user", "toolUseResult": {"usage": {"input_tokens": 999}}})
    append(project, "\ufeff", answer(1).replace("\n", "\r\n"), '{"usage": broken\n',
           b"\x00\xff\n\n", '["usage"]\n', quoted + "\n", answer(-5), answer(2 ** 70),
           answer(model="<synthetic>"), answer(2, timestamp=7, cwd=None, sessionId=[]),
           answer(4).rstrip())
    os.mkfifo(folder(project) / "pipe.jsonl")
    (folder(project) / "circle").symlink_to(folder(project))
    result = project.json("usage")
    assert (result["input_tokens"], result["requests"], result["broken_lines"]) == (7, 3, 1)
    assert "1 transcript line of invalid JSON" in project.run("usage").stderr


def test_simultaneous_readers_count_once(project):
    append(project, *(answer(1) for _ in range(300)))
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda _: totals(project)[0], range(4))) == [300] * 4


def test_every_breakdown(project):
    project.commit()
    linked = project.worktree("linked")
    append(project, answer(1, cwd=str(project.root), effort="high", model="claude-opus-5"),
           answer(2, cwd="/tmp", effort="low", at="2026-03-10T12:00:00Z"))
    agent = append(project, answer(4, cwd=str(linked.root / "src")),
                   name="shop/one/subagents/agent-a1.jsonl")
    agent.with_suffix(".meta.json").write_text('{"agentType": "Explore"}')
    append(project, answer(8, sessionId="two"), answer(16, sessionId="two", agentId="b2"),
           name="other/x.jsonl")
    assert inputs_by(project, "day") == {"2026-03-09": 29, "2026-03-10": 2}
    assert inputs_by(project, "project") == {str(project.root): 7, "/srv/shop": 24}
    assert inputs_by(project, "session") == {"one": 7, "two": 24}
    assert inputs_by(project, "model") == {"claude-opus-5": 1, "claude-sonnet-4-5": 30}
    assert inputs_by(project, "effort") == {"high": 1, "low": 2, "unknown": 28}
    assert inputs_by(project, "subagent") == {"main": 11, "Explore": 4, "b2": 16}
    assert totals(linked, "--here")[0] == 7
    assert inputs_by(project, "day", "--limit", 1) == {"2026-03-10": 2}
    assert inputs_by(project, "session", "--limit", 1) == {"two": 24}
    assert b"Private words" not in b"".join(
        file.read_bytes() for file in (project.home / "holdfast" / "usage").iterdir())


def test_days_are_local_and_until_includes_its_day(project):
    project.env["TZ"] = "PST8PDT,M3.2.0,M11.1.0"
    append(project, answer(1, at="2026-03-08T07:59:59Z"), answer(2, at="2026-03-08T08:00:00Z"),
           answer(4, at="2026-03-09T06:59:59Z"), answer(8, at="2026-03-09T07:00:00Z"))
    assert inputs_by(project, "day") == {"2026-03-07": 1, "2026-03-08": 6, "2026-03-09": 8}
    assert totals(project, "--since", "2026-03-08", "--until", "2026-03-08")[0] == 6
    project.run("usage", "--since", "2026-03-09", "--until", "2026-03-01", status=2)


@pytest.mark.parametrize("fields, dollars", [
    (dict(input=MILLION, output=MILLION, read=MILLION), 18.3),
    (dict(write=3 * MILLION, hour=MILLION), 2 * 3.75 + 6),
    (dict(input=MILLION, model="claude-sonnet-4-5-20250929"), 3),
    (dict(input=MILLION, model="us.anthropic.claude-opus-4-1-20250805-v1:0"), 15),
    (dict(input=MILLION, model="claude-3-5-sonnet-v2@20241022"), 3),
    (dict(input=MILLION, model="anthropic/claude-opus-5[1m]"), 5),
    (dict(input=MILLION, model="claude-opus-5", usage={"speed": "fast"}), 10),
    (dict(input=MILLION, usage={"inference_geo": "us"}), 3.3),
    (dict(usage={"server_tool_use": {"web_search_requests": 3}}), 0.03),
    (dict(input=100_000, model="claude-haiku-5-5"), 0.01),
    (dict(input=100_000, read=100_000, model="claude-haiku-5-5"), 0.055),
    (dict(input=MILLION, usage={"iterations": [
        {"type": "message", "input_tokens": MILLION},
        {"type": "advisor_message", "model": "claude-opus-5", "input_tokens": MILLION}]}), 8),
])
def test_cost(project, fields, dollars):
    append(project, answer(**fields))
    assert project.json("usage")["cost_usd"] == pytest.approx(dollars)


def test_an_unknown_model_is_unpriced_until_the_user_prices_it(project):
    append(project, answer(MILLION, model="claude-opus-5-9"))
    result = project.json("usage")
    assert (result["cost_usd"], result["unpriced_models"]) == (None, ["claude-opus-5-9"])
    append(project, answer(MILLION))
    shown = project.run("usage", "--by", "model")
    assert [line.split()[-1] for line in shown.stdout.splitlines()[1:4]] == \
        ["$3.00", "unpriced", "$3.00+"]
    assert "prices.txt" in shown.stderr
    set_prices(project, "\ufeffclaude-opus-5-9\t7 0 0 0 0 # a guess\r\n"
                        "claude-sonnet-4-5 1 1 1 1 1\r\ndate 2027-01-01")
    result = project.json("usage")
    assert (result["cost_usd"], result["prices_date"]) == (8, "2027-01-01")


@pytest.mark.parametrize("line", ["m 1 2 3", "m 1 2 3 4 -5", "m 1 2 3 4 nan", "m 1,5 2 3 4 5",
                                  "m fast 1 2 3 4 5", "date soon"])
def test_a_wrong_price_is_refused_with_its_line(project, line):
    set_prices(project, f"# Mine\n{line}\n")
    assert "prices.txt:2" in project.run("usage", status=1).stderr


def test_csv_keeps_text_as_text(project):
    names = ["=1+1", "+1", "-1", "@SUM(A1)", "\t=2", 'a,"b"\nc', "x;=3", "\x1b[2Jplain"]
    append(project, *(answer(100 - n, model=name) for n, name in enumerate(names)))
    rows = list(csv.DictReader(io.StringIO(project.run("usage", "--by", "model", "--csv").stdout)))
    assert [row["model"] for row in rows] == \
        ["'=1+1", "'+1", "'-1", "'@SUM(A1)", "'=2", 'a,"b" c', "x;'=3", "plain"]
    assert (rows[0]["input_tokens"], rows[0]["cost_usd"]) == ("100", "unpriced")


def test_damaged_counts_name_their_remedy(project):
    append(project, answer(5))
    project.run("usage")
    files = list((project.home / "holdfast" / "usage").iterdir())
    for file in files:
        file.write_bytes(b"rubbish" * 1000)
    assert "history.db' is damaged; delete it" in project.run("usage", status=1).stderr
    (project.home / "holdfast" / "usage" / "history.db").unlink()
    assert totals(project)[0] == 5


def test_it_works_without_a_home(project):
    append(project, answer(5))
    del project.env["HOME"], project.env["HOLDFAST_HOME"]
    assert totals(project, "--transcripts", folder(project))[0] == 5


def test_a_read_token_gets_fresh_counts_and_stores_none(project):
    deleted = append(project, answer(100), name="shop/old.jsonl")
    project.run("usage")
    deleted.unlink()
    append(project, answer(5))
    with Server(project, "serve") as server:
        assert server.api("usage", READ_TOKEN)["input_tokens"] == 105
        server.api("usage", status=400, transcripts=str(folder(project)))
    assert project.json("usage")["bytes_read"] > 0
