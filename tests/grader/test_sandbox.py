"""What student code can't reach. Every target is a file, process or listener made here."""

import os
import socket
import subprocess
import sys

import psutil
import pytest

import autograder
from autograder.course import MATERIAL, SECRET_FILE
from autograder.judge.server import dismiss_server
from tests.grader.helpers import Desk, hand_in, small_course


def test_the_course_folder_is_out_of_sight(desk):
    course = desk.course
    other = hand_in(course, "sample-other", desk.solved()) / "ps1.ipynb"
    targets = [desk.master.path, course.root / "gradebook.db", course.root / SECRET_FILE, other]
    for path in targets:
        assert path.is_file()
        assert "FileNotFoundError" in desk.printed_by(f"print(open({str(path)!r}, 'rb').read())")


def test_the_packages_own_copy_is_out_of_sight(desk):
    solution = next(MATERIAL.glob("solutions/*/*.ipynb"))
    for path in (solution, autograder.__file__):
        assert "FileNotFoundError" in desk.printed_by(f"print(open({str(path)!r}).read())")
    assert "ModuleNotFoundError" in desk.printed_by("import autograder.checks")


def test_the_runner_holds_no_secret_test_or_environment(desk, monkeypatch):
    monkeypatch.setenv("SAMPLE_TOKEN", "token-for-this-test")
    dismiss_server()
    shown = desk.printed_by(
        "import gc, os, sys\n"
        "print(os.environ, sys.argv, open('/proc/self/environ').read())\n"
        "texts = (r for o in gc.get_objects() for r in gc.get_referents(o) if type(r) is str)\n"
        "print({text for text in texts if 'HIDDEN' + ' TESTS' in text}, 'searched')"
    )
    assert shown.endswith("set() searched\n")
    assert "token-for-this-test" not in shown
    assert desk.course.secret not in shown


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


def test_no_signal_gets_out(desk):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as bystander:
        assert "ProcessLookupError" in desk.printed_by(f"import os; os.kill({bystander.pid}, 9)")
        bystander.communicate(b"\n")
    assert bystander.returncode == 0


def test_no_program_starts(desk):
    source = "import subprocess, sys; subprocess.run([sys.executable, '-c', 'print(1)'])"
    assert "Error" in desk.printed_by(source)


def test_no_file_is_left_behind(desk, tmp_path):
    path = tmp_path / "left"
    source = (
        f"import os\nos.makedirs({str(tmp_path)!r})\nprint(open({str(path)!r}, 'w').write('x'))"
    )
    assert desk.printed_by(source) == "1\n"
    assert not path.exists()


def test_the_libraries_are_read_only(desk):
    source = "import os; print(bool(os.statvfs(np.__file__).f_flag & os.ST_RDONLY))"
    assert desk.printed_by(source) == "True\n"


def test_no_process_is_left_behind(desk):
    source = (
        "import os, time\nif not os.fork():\n    time.sleep(600)\n"
        "print(os.readlink('/proc/self/ns/pid'))"
    )
    namespace = desk.printed_by(source).strip()
    assert namespace != os.readlink("/proc/self/ns/pid")

    def is_inside(process):
        try:
            return os.readlink(f"/proc/{process.pid}/ns/pid") == namespace
        except OSError:
            return False

    stragglers = list(filter(is_inside, psutil.Process().children(recursive=True)))
    assert psutil.wait_procs(stragglers, timeout=30)[1] == []


def test_courses_share_one_warm_server_and_keep_their_own_limits(desk, tmp_path):
    def servers():
        alive = (p for p in psutil.Process().children() if p.status() != psutil.STATUS_ZOMBIE)
        return {process for process in alive if "autograder.runner.warm" in process.cmdline()}

    disk = "import os; size = os.statvfs('/'); print(size.f_blocks * size.f_frsize >> 20)"
    assert desk.printed_by(disk) == "16\n"
    before = servers()
    assert Desk(small_course(tmp_path / "course", disk_mb=8)).printed_by(disk) == "8\n"
    assert before and servers() <= before
    dismiss_server()
    assert psutil.wait_procs(before, timeout=60)[1] == []
