"""Workers over ssh, against an sshd on loopback whose keys, config, home and temporary folder are the test's own."""

import contextlib
import os
import pwd
import shutil
import signal
import socket
import subprocess
import unittest
from pathlib import Path

from harness import HEADER, POVRAY_LINK, SCENE, TILERAY, ProgramTest, wait_until

SSHD = shutil.which("sshd", path=os.environ["PATH"] + ":/usr/sbin") or ""
PICTURE = ["scene.pov", "160", "120", "--antialias", "--report=report.json"]
ENDLESS = HEADER + """
camera { location <0, 2, -4> look_at 0 }
isosurface { function { x * x + y * y + z * z - 1 + floor(x) / 5 } contained_by { box { -3, 3 } }
             max_gradient 1e12 accuracy 1e-12 }
"""


@unittest.skipUnless(SSHD, "needs sshd")
@unittest.skipIf(pwd.getpwuid(os.getuid()).pw_shell.endswith(("nologin", "false")), "needs a login shell")
class SshTest(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        self.far = self.home / "far side"
        self.cache = self.far / "home/.cache/tileray/workers"
        self.sockets = self.far / f"tmp/tileray-{os.getuid()}"
        (self.far / "home").mkdir(parents=True)
        self.addCleanup(self.signal_far_side, signal.SIGKILL)
        self.start_sshd()

    def start_sshd(self) -> None:
        for name in ("host", "user"):
            subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", self.home / name], check=True)
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        (self.home / "sshd_config").write_text(f"""
            ListenAddress 127.0.0.1:{port}
            HostKey {self.home}/host
            AuthorizedKeysFile {self.home}/user.pub
            PidFile none
            StrictModes no
            PasswordAuthentication no
            KbdInteractiveAuthentication no
            PermitUserRC no
            DisableForwarding yes
            SetEnv "HOME={self.far}/home" "TMPDIR={self.far}/tmp"
            ForceCommand . ~/login; exec $SSH_ORIGINAL_COMMAND
        """)
        self.on_login("printf 'Welcome,\\nwith no line end'")
        (self.home / "known_hosts").write_text("known " + (self.home / "host.pub").read_text())
        (self.home / "ssh_config").write_text(f"""
            Host node*
            HostKeyAlias known
            Host *
            HostName 127.0.0.1
            Port {port}
            IdentityFile {self.home}/user
            IdentityAgent none
            UserKnownHostsFile {self.home}/known_hosts
            GlobalKnownHostsFile /dev/null
            RequestTTY force
        """)
        self.environment["TILERAY_SSH"] = f"ssh -F {self.home}/ssh_config"
        self.environment["TILERAY_WORKER_FLAGS"] = "--threads=1"
        if os.getuid() == 0:
            # The empty folder that root's sshd confines itself to.
            os.makedirs("/run/sshd" if SSHD.startswith("/usr/") else "/var/empty", exist_ok=True)
        sshd = self.start(SSHD, "-D", "-e", "-f", self.home / "sshd_config")
        assert sshd.stderr
        self.assertIn(b"listening", sshd.stderr.readline())

    def on_login(self, command: str) -> None:
        (self.far / "home/login").write_text(command + "\n")

    def far_side(self) -> set[int]:
        """The worker and its relays, which run in the folder of their bundle."""
        found = set()
        for process in Path("/proc").glob("[0-9]*"):
            with contextlib.suppress(OSError):
                if (process / "cwd").readlink().is_relative_to(self.far):
                    found.add(int(process.name))
        return found

    def signal_far_side(self, number: int) -> None:
        for process in self.far_side():
            with contextlib.suppress(ProcessLookupError):
                os.kill(process, number)

    def the_worker(self) -> int:
        wait_until(lambda: len(self.far_side()) == 1)
        return self.far_side().pop()

    def await_frame(self) -> None:
        wait_until(lambda: any("fetched" in log.read_text() for log in self.sockets.glob("*.log")))

    def assert_local_bytes(self) -> None:
        self.tileray(*PICTURE, "--output=local.ppm", "--report=local.json")
        self.assertTrue(self.read("scene.ppm") == self.read("local.ppm"))

    def test_renders_share_one_private_worker_and_its_scenes(self) -> None:
        # Three names for hosts with one home, all of which find it empty.
        _, said = self.tileray(*PICTURE, "--workers=ssh://node1,ssh://node2,ssh://node3")
        self.assertNotIn("cannot", said)
        self.assert_local_bytes()
        self.assertGreater(self.report()["workers"][0]["scene_bytes"], 0)
        worker = self.the_worker()
        self.assertGreaterEqual(os.getpriority(os.PRIO_PROCESS, worker), 10)
        self.assertEqual(self.sockets.stat().st_mode & 0o777, 0o700)
        wait_until(lambda: len(os.listdir(self.cache)) == 1)
        maps = Path(f"/proc/{worker}/maps").read_text().splitlines()
        self.assertEqual([line for line in maps if ".so" in line and str(self.cache) not in line], [])

        self.write("hosts.txt", "ssh://node1\n")
        self.environment |= {"TILERAY_WORKERS": "@hosts.txt", "TILERAY_REPORT": "report.json"}
        self.tileray(*PICTURE)
        self.assertEqual(self.report()["workers"][0]["scene_bytes"], 0)
        self.finish(self.start(POVRAY_LINK, "+Iscene.pov", "+W40", "+H30"))
        self.assertEqual([(entry["address"], entry["pixels"]) for entry in self.report()["workers"]], [("ssh://node1", 1200)])
        self.assertRegex(self.tileray("status")[0].decode(), r"ssh://node1 .* 1 +\w+ +idle")
        self.assertEqual(self.the_worker(), worker)

    def test_worker_is_started_again_after_a_fault(self) -> None:
        self.write("scene.pov", SCENE.replace("look_at 0", "look_at 0 aperture 0.5 blur_samples 300 variance 0"))
        render = self.start(TILERAY, *PICTURE, "--workers=ssh://node")
        self.await_frame()
        self.signal_far_side(signal.SIGKILL)
        self.assertIn("ssh://node is back", self.finish(render)[1])
        self.assert_local_bytes()

    def test_endless_tile_gives_way_and_ends_with_its_coordinator(self) -> None:
        self.write("small.pov", SCENE)
        self.write("scene.pov", ENDLESS)
        render = self.start(TILERAY, *PICTURE, "--workers=ssh://node")
        self.await_frame()
        wait_until(lambda: b"(1 busy)" in self.tileray("status", "--workers=ssh://node")[0])
        self.tileray("small.pov", "40", "30", "--workers=ssh://node")
        render.kill()
        wait_until(lambda: b"idle" in self.tileray("status", "--workers=ssh://node")[0])
        self.write("scene.pov", SCENE)
        self.tileray(*PICTURE, "--workers=ssh://node")
        self.assert_local_bytes()

    def test_idle_worker_leaves_only_its_bundle_which_is_mended(self) -> None:
        self.environment["TILERAY_WORKER_FLAGS"] = "--idle_seconds=1"
        self.tileray(*PICTURE, "--workers=ssh://node")
        wait_until(lambda: not self.far_side())
        self.assertEqual(os.listdir(self.sockets), [])

        next(self.cache.glob("*/lib/tileray/tracer-*")).write_bytes(b"short")
        self.tileray(*PICTURE, "--workers=ssh://node")
        self.assert_local_bytes()

    def test_host_with_no_writable_home_no_tar_and_no_gzip(self) -> None:
        (self.far / "home/.cache").write_text("not a folder")
        (self.far / "tools").mkdir()
        for tool in "sh cat chmod head id mkdir mktemp mv rm tail uname wc".split():
            (self.far / "tools" / tool).symlink_to(f"/bin/{tool}")
        self.on_login(f"PATH='{self.far}/tools'")
        self.tileray(*PICTURE, "--workers=ssh://node")
        self.assert_local_bytes()

    def test_hosts_that_fail_are_named_with_their_reasons(self) -> None:
        known = (self.home / "known_hosts").read_text()
        with socket.socket() as closed:
            closed.bind(("127.0.0.1", 0))
            workers = f"--workers=ssh://stranger,ssh://no-such-user@node,ssh://node:{closed.getsockname()[1]},ssh://node"
            rows = self.tileray("status", workers, status=1)[0].decode().splitlines()[1:]
            for row, reason in zip(rows, ["Host key verification failed", "Permission denied", "Connection refused", "idle"],
                                   strict=True):
                self.assertIn(reason, row)
            self.tileray(*PICTURE, workers)
        self.assert_local_bytes()
        self.assertIn("cannot use worker ssh://stranger: Host key verification failed",
                      self.tileray(*PICTURE, "--workers=ssh://stranger", "--wait=5", status=1)[1])
        self.assertEqual((self.home / "known_hosts").read_text(), known)

    def test_another_cpu_asks_for_its_tarball(self) -> None:
        (self.far / "uname").write_text("echo Linux riscv64")
        (self.far / "uname").chmod(0o755)
        self.on_login(f"PATH='{self.far}':$PATH")
        self.assertIn(f"-linux-riscv64.tar.gz in {self.home}/.local/share/tileray",
                      self.tileray("status", "--workers=ssh://node", status=1)[0].decode())


if __name__ == "__main__":
    unittest.main()
