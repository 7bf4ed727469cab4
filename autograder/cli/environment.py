"""Lets the course run from a Python environment that nobody has activated."""

import os
import sysconfig


def put_scripts_on_path() -> None:
    """Adds this environment's scripts to PATH, as nbgrader starts `alembic` and others by name."""
    os.environ["PATH"] = os.pathsep.join((sysconfig.get_path("scripts"), *os.get_exec_path()))
