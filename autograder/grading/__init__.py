"""Grades one submission, a class, or files outside the gradebook, and reruns projects."""
