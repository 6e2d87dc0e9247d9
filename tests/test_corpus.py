import errno
import inspect
import json
import multiprocessing
import os
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pawdoku
import pawdoku.generation.corpus
import polars as pl
import pytest
from helpers import SAMPLES, make_rules
from pawdoku import InputError, generate, generate_corpus, scan_corpus

# Few enough puzzles exist that duplicates are common.
SMALL = make_rules((2, 3), "AB", "P", [("P", "AB", "orthogonal", "at_most", 0)], max_givens=1)


@pytest.fixture(autouse=True)
def small_parts(monkeypatch):
    monkeypatch.setattr(pawdoku.generation.corpus, "PART_ROWS", 100)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_extending_gives_the_rows_of_one_run_without_duplicates(tmp_path):
    generate_corpus(SMALL, 500, tmp_path / "steps", seed=1)
    extended = generate_corpus(SMALL, 1000, tmp_path / "steps")
    at_once = generate_corpus(SMALL, 1000, tmp_path / "once", seed=1)
    rows = pl.scan_parquet(tmp_path / "steps" / "*.parquet").collect()
    assert rows.equals(generate(SMALL, 1000, seed=1))
    assert rows.equals(scan_corpus(tmp_path / "steps").collect())
    assert rows["id"].n_unique() == 1000
    assert extended["duplicates"] == at_once["duplicates"] > 0
    assert extended["next_attempt"] == at_once["next_attempt"]
    assert generate_corpus(SMALL, 10, tmp_path / "steps")["rows"] == 1000


def test_batches_are_the_rows_of_generate():
    assert pl.concat(pawdoku.generate_batches("pets", 1000, seed=2)).equals(
        generate("pets", 1000, seed=2)
    )


@pytest.mark.parametrize(
    "failure", [OSError(errno.ENOSPC, "No space left on device"), KeyboardInterrupt()]
)
@pytest.mark.parametrize("write", range(6))
def test_a_failure_at_any_write_resumes_to_the_same_rows(tmp_path, monkeypatch, write, failure):
    writes = iter(range(100))

    def fsync(_):
        if next(writes) >= write:
            raise failure

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", fsync)
        with pytest.raises(type(failure)):
            generate_corpus(SMALL, 1000, tmp_path, seed=1)
    assert all(pl.read_parquet(part).height for part in tmp_path.glob("*.parquet"))
    generate_corpus(SMALL, 1000, tmp_path, seed=1)
    assert pl.read_parquet(tmp_path / "*.parquet").equals(generate(SMALL, 1000, seed=1))


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")
def test_a_second_writer_is_refused_and_a_killed_one_resumes(cli, tmp_path):
    arguments = ["generate", "monsters", "--threads", "1", "-o", str(tmp_path / "c"), "-n"]
    with subprocess.Popen([sys.executable, "-m", "pawdoku", *arguments, "100000000"]) as writer:
        try:
            wait_for(lambda: (tmp_path / "c" / "part-000001.parquet").exists())
            writer.send_signal(signal.SIGSTOP)
            assert "another process is writing" in cli(*arguments, 10, status=2).stderr
        finally:
            writer.kill()
    manifest = json.loads((tmp_path / "c" / "manifest.json").read_text())
    n = manifest["rows"] + 1000
    assert "duplicates" in cli(*arguments, n).stderr
    assert pl.read_parquet(tmp_path / "c" / "*.parquet").equals(
        generate("monsters", n, seed=manifest["seed"])
    )


@pytest.mark.parametrize(
    ("rules", "options", "message"),
    [
        ("farm", {}, "other rules"),
        (
            pawdoku.Rules(pawdoku.Rules.load("pets").source + "[techniques.fish]\nweight = 1"),
            {},
            "techniques",
        ),
        ("pets", {"tier": "easy"}, "tier unset, not easy"),
        ("pets", {"seed": 2}, "seed 1, not 2"),
    ],
)
def test_another_run_is_refused_with_nothing_touched(tmp_path, rules, options, message):
    generate_corpus("pets", 10, tmp_path, seed=1)
    before = contents(tmp_path)
    with pytest.raises(InputError, match=message):
        generate_corpus(rules, 20, tmp_path, **options)
    assert contents(tmp_path) == before


def test_another_generator_version_can_be_read_but_not_extended(tmp_path):
    manifest = generate_corpus("pets", 10, tmp_path, seed=1)
    (tmp_path / "manifest.json").write_text(json.dumps(manifest | {"generator": {"version": 0}}))
    assert scan_corpus(tmp_path).collect().height == 10
    with pytest.raises(InputError, match="generator version 0"):
        generate_corpus("pets", 20, tmp_path)


@pytest.mark.parametrize("name", ["notes.txt", "part-000000.parquet", "manifest.json"])
def test_someone_elses_folder_is_left_alone(tmp_path, name):
    (tmp_path / name).write_text('{"format": 1}')
    with pytest.raises(InputError, match="corpus"):
        generate_corpus("pets", 10, tmp_path, seed=1)
    assert list(contents(tmp_path)) == [name]


def test_a_damaged_part_is_named(tmp_path):
    generate_corpus("pets", 500, tmp_path, seed=1)
    part = tmp_path / "part-000001.parquet"
    part.write_bytes(part.read_bytes().replace(b"PAR1", b"PAR1!", 1))
    for call in (lambda: scan_corpus(tmp_path), lambda: generate_corpus("pets", 600, tmp_path)):
        with pytest.raises(InputError, match=r"part-000001\.parquet: this part is damaged"):
            call()


def test_the_stored_sample_opens_whole(tmp_path):
    folder = shutil.copytree(SAMPLES / "corpus-1", tmp_path / "corpus")
    rows = scan_corpus(folder).collect()
    assert rows.height == 12
    assert pl.concat(pawdoku.grade_file("pets", folder))["id"].equals(rows["id"])


@pytest.mark.parametrize(
    "pool",
    [
        lambda: ThreadPoolExecutor(2),
        lambda: ProcessPoolExecutor(2, multiprocessing.get_context("spawn")),
    ],
    ids=["threads", "processes"],
)
def test_any_executor_gives_the_same_rows(pool):
    with pool() as executor:
        assert generate(SMALL, 1000, seed=1, executor=executor).equals(
            generate(SMALL, 1000, seed=1)
        )


def test_a_dask_cluster_that_loses_a_worker_gives_the_same_rows(cli, tmp_path):
    from distributed import Client, LocalCluster

    settings = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "threads_per_worker": 1}
    with LocalCluster(n_workers=2, **settings) as cluster, Client(cluster) as client:
        address = cluster.scheduler_address
        batches = pawdoku.generate_batches("pets", 8000, seed=1, executor=address)
        rows = [next(batches), next(batches)]
        os.kill(next(iter(client.run(os.getpid).values())), signal.SIGKILL)
        assert pl.concat([*rows, *batches]).equals(generate("pets", 8000, seed=1))
        cli("generate", "pets", "-n", 900, "--seed", 1, "--scheduler", address, "-o", "corpus")
    assert scan_corpus(tmp_path / "corpus").collect().equals(generate("pets", 900, seed=1))


def test_a_run_that_finds_nothing_leaves_the_folder_free(tmp_path):
    with pytest.raises(pawdoku.GenerationError):
        generate_corpus("pets", 5, tmp_path, clues="..1", seed=1, patience=100)
    assert generate_corpus("pets", 5, tmp_path, clues="..6", seed=1)["rows"] == 5


def test_a_parquet_file_that_is_no_part_is_named(tmp_path):
    generate_corpus(SMALL, 5, tmp_path, seed=1)
    generate(SMALL, 5, seed=1).write_parquet(tmp_path / "graded.parquet")
    with pytest.raises(InputError, match=r"graded\.parquet: not a part"):
        generate_corpus(SMALL, 9, tmp_path)


SCHEDULER = """
import asyncio, os, sys
from distributed import Scheduler, Worker

class Faulty(Scheduler):
    if sys.argv[1] == "old":
        def identity(self):
            return {}
    else:
        async def update_graph(self, *_, **__):
            os._exit(1)

async def main():
    local = {"host": "127.0.0.1", "dashboard": False, "dashboard_address": "127.0.0.1:0"}
    async with Faulty(port=0, **local) as scheduler, Worker(scheduler.address, **local):
        print(scheduler.address, flush=True)
        await asyncio.sleep(120)

asyncio.run(main())
"""


@pytest.mark.parametrize(
    ("fault", "message"), [("old", "same version of Dask"), ("stops", "has stopped")]
)
def test_a_faulty_scheduler_is_one_line(cli, fault, message):
    from distributed import Scheduler

    if fault == "old" and "n_workers" not in inspect.signature(Scheduler.identity).parameters:
        pytest.skip("this Dask is itself the old one")
    command = [sys.executable, "-c", SCHEDULER, fault]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as cluster:
        try:
            address = cluster.stdout.readline().strip()
            done = cli("generate", "pets", "--seed", 1, "--scheduler", address, status=1)
        finally:
            cluster.kill()
    (line,) = done.stderr.splitlines()
    assert message in line
