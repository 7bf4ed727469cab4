"""The `course` command and the demo."""

from autograder.cli.main import course

__all__ = ["course"]
