"""Full disks, closed streams, tight memory and stalled peers are noticed or survived."""

import os
import pty
import re
import resource
import select
import signal
import socket
import subprocess
import unittest
from collections.abc import Callable
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, build_opener

from harness import HEADER, SCENE, TILERAY, WORKER, ProgramTest, first_line, wait_until

SMALL = ("scene.pov", "40", "30")


def limited(kind: int, amount: int) -> Callable[[], None]:
    return lambda: resource.setrlimit(kind, (amount, amount))


def has_sanitizer() -> bool:
    """Such a build reserves terabytes of addresses."""
    return b"__sanitizer" in TILERAY.read_bytes()


class FullDiskTest(ProgramTest):
    """A limit on the size of files fails the same calls as a full disk."""

    def test_a_file_that_the_scene_never_closes(self) -> None:
        write = f'#fopen F "data.txt" write #write (F, "{"x" * 2000}")\n'
        for text in (write, write + "#undef F", write + '#fopen F "other.txt" write', write + "#fclose F"):
            self.write("scene.pov", HEADER + text)
            _, errors = self.tileray("scene.pov", "1", "1", status=1, preexec_fn=limited(resource.RLIMIT_FSIZE, 1000))
            self.assertRegex(errors, r"scene.pov:\d:\d+: cannot write '.*data.txt'")

    def test_a_stream_file(self) -> None:
        self.write("scene.pov", HEADER + '#debug "text"')
        _, errors = self.tileray("povray", "scene.pov", "+W1", "+H1", "+GD/dev/full", status=1)
        self.assertIn("cannot write /dev/full", errors)


class ClosedStreamsTest(ProgramTest):
    def test_messages_stay_out_of_the_files(self) -> None:
        self.write("scene.pov", HEADER + '#fopen F "data.txt" write #debug "noise" background { rgb clock }')
        self.tileray(*SMALL, "--frames=8")
        expected = {name: self.read(name) for name in self.files() if name.endswith((".ppm", ".txt"))}
        for first_closed in (0, 1, 2):
            for name in expected:
                (self.folder / name).unlink()
            self.tileray(*SMALL, "--frames=8", preexec_fn=lambda: os.closerange(first_closed, 3))
            self.assertEqual({name: self.read(name) for name in expected}, expected)

    def test_a_picture_to_a_closed_output_is_a_failure(self) -> None:
        _, errors = self.tileray(*SMALL, "--output=-", status=1, preexec_fn=lambda: os.close(1))
        self.assertIn("standard output", errors)


class LongParseTest(ProgramTest):
    def assert_names(self, text: str, where: str) -> None:
        self.write("scene.pov", HEADER + text)
        terminal, its_side = pty.openpty()
        self.addCleanup(os.close, terminal)
        process = self.start(TILERAY, *SMALL, stderr=its_side)
        os.close(its_side)
        shown = bytearray()

        def shows(wanted: str) -> bool:
            if select.select([terminal], [], [], 1)[0]:
                shown.extend(os.read(terminal, 4096))
            return wanted.encode() in shown

        wait_until(lambda: shows(f"0%  parsing {where}"))
        process.send_signal(signal.SIGINT)
        wait_until(lambda: shows(f"interrupted while parsing {where}"))

    def test_an_endless_loop_is_named_among_others(self) -> None:
        self.assert_names("#for (I, 1, 2)\n#while (1)\n#for (J, 1, 3) #end\n#end #end", "the #while at scene.pov:3:1")

    def test_endless_recursion_is_named(self) -> None:
        self.assert_names("#macro M(N) #if (N) M(N - 1) M(N - 1) #end #end M(99)", "the macro call at scene.pov:2:")

    @unittest.skipIf(has_sanitizer(), "needs a limit on addresses")
    def test_running_out_of_memory_names_the_line(self) -> None:
        for text in ("#while (1)\nsphere { 0, 1 } #end", "union { #while (1)\nsphere { 0, 1 } #end }"):
            self.write("scene.pov", HEADER + text.replace("\n", " "))
            _, errors = self.tileray(*SMALL, "--threads=1", status=1, preexec_fn=limited(resource.RLIMIT_AS, 600 << 20))
            self.assertRegex(errors, r"scene.pov:2:\d+: tileray ran out of memory")


@unittest.skipIf(has_sanitizer(), "needs a limit on addresses")
class BatchLimitsTest(ProgramTest):
    """24 threads under `ulimit -v 2000000`, with as many heaps as a large machine would give them."""

    DEEP = """
        #declare Deep = sphere { 0, 1 }
        #for (I, 1, 990) #declare Deep = merge { difference { object { Deep } sphere { 2 * x, 0.5 } } sphere { 2 * y, 0.1 } } #end
        object { Deep pigment { rgb 1 } translate 2 * trace(Deep, -4 * x, x) }"""

    def setUp(self) -> None:
        super().setUp()
        self.environment["MALLOC_ARENA_MAX"] = "192"

    @staticmethod
    def limit() -> None:
        limited(resource.RLIMIT_AS, 2000000 << 10)()
        if resource.getrlimit(resource.RLIMIT_STACK)[1] == resource.RLIM_INFINITY:
            limited(resource.RLIMIT_STACK, 1 << 30)()

    def assert_same_pictures(self, *how: str) -> None:
        for extra, frames in (("", "--frames=60"), (self.DEEP, "--frames=1")):
            self.write("scene.pov", SCENE + extra)
            arguments = (*SMALL, frames, "--tile=8", "--output=-")
            free, _ = self.tileray(*arguments, "--threads=1")
            self.assertEqual(self.tileray(*arguments, *how, preexec_fn=self.limit)[0], free)

    def test_coordinator(self) -> None:
        self.assert_same_pictures("--threads=24")

    def test_worker(self) -> None:
        worker = self.start(WORKER, "--listen=127.0.0.1:0", "--threads=24", preexec_fn=self.limit)
        self.assert_same_pictures("--threads=24", "--workers=" + first_line(worker).split()[-1])
        worker.terminate()
        [budget] = re.findall(r"([\d.]+) MB for scenes", self.finish(worker)[1])
        self.assertTrue(800 < float(budget) < 1400, budget)


@unittest.skipIf(has_sanitizer(), "measures the usual allocator")
class WorkerBudgetTest(ProgramTest):
    def renders_within(self, megabytes: int, photons: str) -> bool:
        """False if the worker declines. Either way it must stay within its budget."""
        self.write("scene.pov", HEADER + f"global_settings {{ photons {{ {photons} }} }}" + """
            light_source { <2, 8, -1> 1 } plane { y, -1 }
            sphere { 0, 1 normal { bumps 0.3 scale 0.1 } finish { reflection 0.9 } photons { target reflection on } }""")
        worker = self.start(WORKER, "--listen=127.0.0.1:0", "--threads=2", f"--memory_mb={megabytes}", "--cache_mb=0")
        address = first_line(worker).split()[-1]

        def peak() -> int:
            return int(re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{worker.pid}/status").read_text())[0]) << 10

        idle = peak()
        render = self.start(TILERAY, "scene.pov", "4", "3", f"--workers={address}", "--wait=forever")
        assert render.stderr is not None
        declined = any(b"too little memory" in line for line in render.stderr)
        self.assertLess(peak() - idle, megabytes * 1e6)
        render.kill()
        render.wait()
        return not declined

    def test_photons_are_counted_in_full(self) -> None:
        self.assertTrue(self.renders_within(500, 'count 1000000 save_file "map"'))
        size = len(self.read("map")) // 10**6
        for photons in ("count 1000000", 'load_file "map"'):
            self.renders_within(3 * size, photons)
            self.assertTrue(self.renders_within(7 * size, photons))


class StalledViewerTest(ProgramTest):
    def test_does_not_keep_the_render_from_ending(self) -> None:
        worker = self.start(WORKER, "--listen=127.0.0.1:0", stderr=subprocess.DEVNULL)
        workers = first_line(worker).split()[-1]
        worker.send_signal(signal.SIGSTOP)
        render = self.start(TILERAY, *SMALL, "--view", "--wait=forever", f"--workers={workers}")
        address = first_line(render).split()[-1]
        slow = self.enterContext(socket.create_connection(("127.0.0.1", urlsplit(address).port or 0)))
        slow.sendall(b"GET / HTTP/1.1\r\n")
        worker.send_signal(signal.SIGCONT)

        def has_ended() -> bool:
            try:
                slow.sendall(b"Header: more\r\n")
                build_opener(ProxyHandler({})).open(address + "changes/0/0/0/0", timeout=0.5).close()
            except OSError:
                pass
            return render.poll() is not None

        wait_until(has_ended)
        self.finish(render)


if __name__ == "__main__":
    unittest.main()
