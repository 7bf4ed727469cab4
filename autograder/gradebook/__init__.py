"""The record of every grade: nbgrader's gradebook, with our tables beside its own."""
