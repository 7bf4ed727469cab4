"""Reads, recognises and repairs notebooks, the instructor's and the students'."""
