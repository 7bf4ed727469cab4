"""Each kind of sandbox is chosen where it should be, and holds for root and an ordinary user."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.grader.helpers import BIN, REFUSED, refusing

HERE = Path(__file__).parent
FILES = [
    HERE / f"test_{name}.py" for name in ("sandbox", "runaways", "unearned_marks", "untidy_work")
]
OWN, OTHER = ("root", "ordinary") if os.geteuid() == 0 else ("ordinary", "root")
# The other tests use namespaces, as this user. Only root can use a chroot.
CASES = [("namespaces", OTHER), ("landlock", OWN), ("landlock", OTHER), ("chroot", "root")]


def becoming(user):
    if user == OWN:
        return []
    if user == "ordinary":
        return ["unshare", "--mount", sys.executable, HERE / "as_nobody.py"]
    if subprocess.run("sudo -n true", shell=True, capture_output=True).returncode:
        pytest.skip("needs root, or sudo without a password")
    return ["sudo", "-n", "env", "PYTHONDONTWRITEBYTECODE=1"]


@pytest.mark.slow
@pytest.mark.parametrize(("kind", "user"), CASES)
def test_the_same_holds(kind, user):
    def run(*command):
        wrapped = [*becoming(user), *refusing(*REFUSED[kind]), *command]
        done = subprocess.run(wrapped, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout[-5000:] + done.stderr
        return done.stdout

    working = [line for line in run(BIN / "course", "sandbox").splitlines() if "works" in line]
    assert working[0] == f"{kind}: works"
    run(sys.executable, "-m", "pytest", "-q", "-m", "not slow", "-p", "no:cacheprovider", *FILES)
