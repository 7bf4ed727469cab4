"""What student code can't reach. Every target is a file, process or listener made here."""

import os
import socket
import subprocess
import sys
from dataclasses import replace

import psutil
import pytest

import autograder
from autograder.course import MATERIAL, SECRET_FILE
from autograder.judge.server import dismiss_server
from tests.grader.helpers import Desk, hand_in, small_course

# Landlock refuses a path, and the other kinds have no such path.
OUT_OF_REACH = ("FileNotFoundError", "PermissionError")


def is_refused(desk, source):
    return desk.printed_by(source).startswith(OUT_OF_REACH)


def test_the_course_folder_is_out_of_sight(desk):
    course = desk.course
    other = hand_in(course, "sample-other", desk.solved()) / "ps1.ipynb"
    targets = [desk.master.path, course.root / "gradebook.db", course.root / SECRET_FILE, other]
    for path in targets:
        assert path.is_file()
        assert is_refused(desk, f"print(open({str(path)!r}, 'rb').read())")
    assert is_refused(desk, f"import os; print(os.listdir({str(other.parent)!r}))")


def test_the_packages_own_copy_is_out_of_sight(desk):
    solution = next(MATERIAL.glob("solutions/*/*.ipynb"))
    for path in (solution, autograder.__file__):
        assert is_refused(desk, f"print(open({str(path)!r}).read())")
    assert desk.printed_by("import autograder.checks").startswith(("ModuleNotFound", "Permission"))


def test_the_runner_holds_no_secret_test_or_environment(desk, monkeypatch):
    monkeypatch.setenv("SAMPLE_TOKEN", "token-for-this-test")
    dismiss_server()
    shown = desk.printed_by(
        "import contextlib, gc, os, sys\n"
        "print(os.environ, sys.argv)\n"
        f"for process in ('self', {os.getpid()}):\n"
        "    with contextlib.suppress(OSError): print(open(f'/proc/{process}/environ').read())\n"
        "texts = (r for o in gc.get_objects() for r in gc.get_referents(o) if type(r) is str)\n"
        "print({text for text in texts if 'HIDDEN' + ' TESTS' in text}, 'searched')"
    )
    assert shown.endswith("set() searched\n")
    assert "token-for-this-test" not in shown
    assert desk.course.secret not in shown
    assert is_refused(desk, f"print(open('/proc/{os.getpid()}/environ').read())")


def test_a_link_in_a_submission_is_not_followed(desk):
    folder = hand_in(desk.course, "sample-link", b"", name="readme.txt")
    (folder / "ps1.ipynb").symlink_to(desk.master.path)
    assert desk.grade_folder(folder).result.status == "unreadable"


@pytest.mark.parametrize("family", [socket.AF_INET, socket.AF_UNIX])
def test_no_socket_connects(desk, tmp_path, family):
    with socket.socket(family) as listener:
        listener.bind(("127.0.0.1", 0) if family == socket.AF_INET else f"\0sample-{os.getpid()}")
        listener.listen()
        listener.setblocking(False)
        source = f"import socket; socket.socket({int(family)}).connect({listener.getsockname()!r})"
        assert "PermissionError" in desk.printed_by(source)
        with pytest.raises(BlockingIOError):
            listener.accept()


def test_no_datagram_is_sent(desk):
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as listener:
        listener.bind(name := f"\0sample-{os.getpid()}")
        listener.setblocking(False)
        pair = "socket.socketpair(type=socket.SOCK_DGRAM)[0]"
        assert "Error" in desk.printed_by(f"import socket; {pair}.sendto(b'x', {name!r})")
        with pytest.raises(BlockingIOError):
            listener.recv(1)


@pytest.mark.parametrize(
    "source",
    [
        "import os; os.kill({}, 9)",
        "import os; os.killpg({}, 9)",
        "import resource; resource.prlimit({}, resource.RLIMIT_CPU, (0, 0))",
        "import fcntl, os; fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, {})",
    ],
)
def test_no_signal_gets_out(desk, source):
    waits = [sys.executable, "-c", "input()"]
    with subprocess.Popen(waits, stdin=subprocess.PIPE, start_new_session=True) as bystander:
        shown = desk.printed_by(source.format(bystander.pid))
        bystander.communicate(b"\n")
    assert shown.startswith(("ProcessLookupError", "PermissionError"))
    assert bystander.returncode == 0


def test_no_program_starts(desk):
    source = "import subprocess, sys; subprocess.run([sys.executable, '-c', 'print(1)'])"
    assert "Error" in desk.printed_by(source)


def test_no_file_is_left_behind(desk, tmp_path):
    path = tmp_path / "left"
    desk.printed_by(
        f"import os\nos.makedirs({str(tmp_path)!r}, exist_ok=True)\nopen({str(path)!r}, 'w')"
    )
    assert not path.exists()
    own = desk.printed_by("import tempfile; print(tempfile.mkstemp()[1])").strip()
    assert own.startswith("/")
    assert desk.printed_by(f"import os; print(os.path.exists({own!r}))") == "False\n"
    assert not os.path.exists(own)


def test_what_may_be_read_is_read_only(course, tmp_path_factory):
    path = tmp_path_factory.mktemp("library") / "module.py"
    path.write_text("kept")
    desk = Desk(course)
    readable = replace(desk.settings.confinement, readable=(str(path.parent),))
    desk.settings = replace(desk.settings, confinement=readable)
    reading = f"import os\npath = {str(path)!r}\nprint(open(path).read())"
    for change in ("open(path, 'w')", "os.truncate(path, 0)", "os.remove(path)"):
        assert desk.printed_by(f"{reading}\n{change}").startswith("kept\n")
        assert path.read_text() == "kept"


def test_no_process_is_left_behind(desk):
    source = """import os, time
if not os.fork():
    if not os.fork():
        time.sleep(600)
    os._exit(0)"""

    def descendants():
        return set(psutil.Process().children(recursive=True))

    desk.printed_by("pass")
    before = descendants()
    desk.printed_by(source)
    assert psutil.wait_procs(descendants() - before, timeout=30)[1] == []


def test_threads_and_forked_pools_work(desk):
    source = """import multiprocessing, concurrent.futures, sklearn.cluster
with multiprocessing.Pool(2) as pool, concurrent.futures.ThreadPoolExecutor(2) as threads:
    print(pool.map(abs, [-1, -2]), *threads.map(abs, [-3]))
print(sklearn.cluster.KMeans(1, n_init=1).fit([[0.0], [2.0]]).cluster_centers_)"""
    assert desk.printed_by(source) == "[1, 2] 3\n[[1.]]\n"


def test_courses_share_one_warm_server_and_keep_their_own_limits(desk, tmp_path):
    def servers():
        alive = (p for p in psutil.Process().children() if p.status() != psutil.STATUS_ZOMBIE)
        return {process for process in alive if "autograder.runner.warm" in process.cmdline()}

    disk = "from pathlib import Path; print(Path('big').write_bytes(bytes(10**7)))"
    assert desk.printed_by(disk) == "10000000\n"
    before = servers()
    assert "8 MB" in Desk(small_course(tmp_path / "course", disk_mb=8)).printed_by(disk)
    assert before and servers() <= before
    dismiss_server()
    assert psutil.wait_procs(before, timeout=60)[1] == []
