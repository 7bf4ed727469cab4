"""Runs the test cells out of the student's reach, and gives their verdicts."""
