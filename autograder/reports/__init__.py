"""Feedback pages, the class report, and the graded notebooks that markers read."""
