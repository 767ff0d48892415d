"""tileray-slurm under a real Slurm with two nodes on loopback, as an unprivileged user."""

import contextlib
import json
import os
import socket
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import pytest
from conftest import Product
from support import NOBODY, Render, Word, attempt, check_result, free_ports, need, run, running, wait_for

CONFIGURATION = """\
ClusterName=test
SlurmctldHost={host}(127.0.0.1)
SlurmctldPort={ports[0]}
SlurmUser=root
AuthInfo=socket={state}/munge.socket,cred_expire=10
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
StateSaveLocation={state}/controller
SlurmctldPidFile={state}/slurmctld.pid
SlurmdSpoolDir={state}/%n
SlurmdPidFile={state}/%n.pid
SlurmdParameters=config_overrides
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1,bf_interval=1
MessageTimeout=60
MailProg=/bin/true
NodeName=one NodeHostname={host} NodeAddr=127.0.0.1 Port={ports[1]} CPUs=6
NodeName=two NodeHostname={host} NodeAddr=127.0.0.1 Port={ports[2]} CPUs=6
PartitionName=all Nodes=ALL Default=YES
"""


@dataclass(frozen=True)
class Slurm:
    env: dict[str, Word]
    example: Path

    def submit(self, folder: Path, *arguments: Word) -> str:
        return run("sbatch", "--parsable", "--nodes=2", "--output=job.log", *arguments,
                   env=self.env | {"TMPDIR": folder}, cwd=folder, user=NOBODY, group=NOBODY).strip()

    def show(self, job: str) -> dict[str, str]:
        words = run("scontrol", "show", "job", job, env=self.env).split()
        return dict(word.split("=", 1) for word in words if "=" in word)

    def finish(self, job: str, folder: Path) -> str:
        """Returns its state, having checked that it left no key."""
        wait_for("the job's end", lambda: self.show(job)["JobState"] not in ("PENDING", "RUNNING", "COMPLETING"))
        print((folder / "job.log").read_text())
        assert not list(folder.glob("tileray-slurm.*"))
        return self.show(job)["JobState"]


@pytest.fixture(scope="session", autouse=True)
def daemons() -> None:
    need("munged", "slurmctld", "slurmd", "sbatch", root=True)


@pytest.fixture(scope="module")
def slurm(product: Product, scratch: Path) -> Iterator[Slurm]:
    state = scratch / "slurm"
    state.mkdir()
    (state / "munge.key").touch(0o600)
    (state / "munge.key").write_bytes(os.urandom(128))
    host = socket.gethostname().split(".")[0]
    (state / "slurm.conf").write_text(CONFIGURATION.format(host=host, state=state, ports=free_ports(3)))
    env: dict[str, Word] = {"SLURM_CONF": state / "slurm.conf", "PATH": f"{product.prefix}/bin:{os.environ['PATH']}"}
    munge_files = [f"--socket={state}/munge.socket", *(f"--{kind}-file={state}/munge.{kind}" for kind in ("key", "pid", "seed"))]
    with contextlib.ExitStack() as stack:
        stack.enter_context(running("munged", "--foreground", "--force", *munge_files))
        wait_for("munged", (state / "munge.socket").exists)
        stack.enter_context(running("slurmctld", "-D", env=env))
        for node in ("one", "two"):
            stack.enter_context(running("slurmd", "-D", "-N", node, env=env))
        wait_for("idle nodes", lambda: attempt("sinfo", "--noheader", "--format=%D %t", env=env).stdout.strip() == "2 idle")
        yield Slurm(env, product.prefix / "share/doc/tileray/examples/render.sbatch")
        run("scancel", "--partition=all", env=env)
        wait_for("an empty queue", lambda: not run("squeue", "--noheader", env=env))


def is_listening(address: str) -> bool:
    host, port = address.rsplit(":", 1)
    with socket.socket() as probe:
        return probe.connect_ex((host, int(port))) == 0


def test_the_example_renders_on_both_nodes(slurm: Slurm, folder: Path, long_render: Render) -> None:
    job = slurm.submit(folder, "--cpus-per-task=3", slurm.example, *long_render.arguments)
    assert slurm.finish(job, folder) == "COMPLETED"
    assert [entry["threads"] for entry in check_result(folder, long_render)] == [3, 3]


def test_a_requeued_job_resumes(slurm: Slurm, folder: Path, long_render: Render) -> None:
    job = slurm.submit(folder, "--cpus-per-task=1", slurm.example, *long_render.arguments)
    wait_for("a checkpoint", lambda: list(folder.glob("*.checkpoint/*.journal")))
    run("scontrol", "requeue", job, env=slurm.env)
    wait_for("the requeue", lambda: slurm.show(job)["Restarts"] == "1")
    assert slurm.finish(job, folder) == "COMPLETED"
    check_result(folder, long_render)
    assert json.loads((folder / "report.json").read_text())["resumed_pixels"] > 0


def test_two_jobs_share_the_nodes_but_not_their_workers(slurm: Slurm, folder: Path, short_render: Render) -> None:
    # Each waits for the other, tries the other's workers, and waits again.
    (folder / "script").write_text("""\
        set -eu
        meet() { touch "$1"; until [ -e "../$other/$1" ]; do sleep 0.1; done; }
        other=$1 && shift
        echo "$TILERAY_WORKERS" >workers
        meet started
        tileray status --workers="$(cat "../$other/workers")" >status || true
        tileray "$@"
        meet done
    """)
    jobs = {}
    for name, other in (("a", "b"), ("b", "a")):
        run("install", "-D", "-t", name, "variety.pov", cwd=folder, user=NOBODY, group=NOBODY)
        command = f"tileray-slurm bash ../script {other} {' '.join(short_render.arguments)}"
        jobs[folder / name] = slurm.submit(folder / name, f"--wrap={command}")
    for place, job in jobs.items():
        assert slurm.finish(job, place) == "COMPLETED"
        check_result(place, short_render)
        assert [line.count("key") > 0 for line in (place / "status").read_text().splitlines()[1:]] == [True, True]


def test_under_salloc_it_stops_the_workers_and_exits_as_the_command_did(slurm: Slurm, folder: Path) -> None:
    (folder / "script").write_text("""\
        tileray-slurm sh -c 'read -r line && echo "$line" && tileray status >&2 && echo "$TILERAY_WORKERS" && srun true && exit 7'
        echo "$?"
        squeue --steps --noheader --format=%j
    """)
    output = run("salloc", "--nodes=2", "--ntasks=5", "sh", "script", input="typed\n",
                 env=slurm.env | {"TMPDIR": folder}, cwd=folder, user=NOBODY, group=NOBODY)
    typed, workers, status, *steps = output.split()
    assert (typed, status, steps) == ("typed", "7", [])
    assert [is_listening(address) for address in workers.split(",")] == [False, False]
    assert not list(folder.glob("tileray-slurm.*"))


def threads_under_salloc(slurm: Slurm, folder: Path, *allocation: str, **variables: str) -> list[int]:
    """Of each worker that answers."""
    table = run("salloc", *allocation, "env", *(f"{name}={value}" for name, value in variables.items()),
                "tileray-slurm", "tileray", "status",
                env=slurm.env | {"TMPDIR": folder}, cwd=folder, user=NOBODY, group=NOBODY)
    header, *rows = table.splitlines()
    column = header.lower().index("threads")
    return sorted(int(row[column:].split()[0].split("/")[-1]) for row in rows)


@pytest.mark.parametrize("setting", ["Hidden=YES", "\nPrivateData=nodes,partitions,jobs"])
def test_a_site_may_hide_its_nodes(slurm: Slurm, folder: Path, setting: str) -> None:
    configuration = Path(str(slurm.env["SLURM_CONF"]))
    usual = configuration.read_text()
    try:
        configuration.write_text(f"{usual.rstrip()} {setting}\n")
        run("scontrol", "reconfigure", env=slurm.env)
        assert "NodeAddr" not in attempt("scontrol", "show", "node", env=slurm.env, user=NOBODY, group=NOBODY).stdout
        assert threads_under_salloc(slurm, folder, "--nodes=2", "--cpus-per-task=2") == [2, 2]
    finally:
        configuration.write_text(usual)
        run("scontrol", "reconfigure", env=slurm.env)


@pytest.mark.parametrize("variable", [
    "SLURM_LABELIO=1", "SLURM_STDOUTMODE=out.%t", "SLURM_EXACT=1", "SLURM_EXCLUSIVE=",
    "SLURM_BCAST=copy", "SLURM_DISTRIBUTION=arbitrary", "SLURM_GPUS_PER_TASK=1"])
def test_the_users_own_srun_options_do_not_reach_the_workers(slurm: Slurm, folder: Path, variable: str) -> None:
    name, value = variable.split("=")
    assert threads_under_salloc(slurm, folder, "--nodes=2", "--cpus-per-task=2", **{name: value}) == [2, 2]


def test_every_component_of_a_heterogeneous_job_gets_workers(slurm: Slurm, folder: Path, short_render: Render) -> None:
    components = ("--nodes=1", "--cpus-per-task=2", ":", "--nodes=1", "--cpus-per-task=4")
    assert threads_under_salloc(slurm, folder, *components) == [2, 4]
    job = slurm.submit(folder, *components, f"--wrap=tileray-slurm tileray status >status && tileray-slurm tileray "
                       f"{' '.join(short_render.arguments)}")
    wait_for("the job's end", lambda: not run("squeue", "--noheader", f"--jobs={job}", env=slurm.env))
    assert len((folder / "status").read_text().splitlines()) == 3
    check_result(folder, short_render)


def test_it_fails_without_running_the_command_if_no_worker_starts(slurm: Slurm, folder: Path) -> None:
    job = slurm.submit(folder, "--wrap=TILERAY_CPU=none tileray-slurm touch ran")
    assert slurm.finish(job, folder) == "FAILED"
    assert "workers started on 0 of 2 nodes" in (folder / "job.log").read_text()
    assert not (folder / "ran").exists()


def test_it_refuses_outside_an_allocation(product: Product) -> None:
    result = attempt(product.prefix / "bin/tileray-slurm", "true")
    assert result.returncode == 2 and "sbatch or salloc" in result.stderr
