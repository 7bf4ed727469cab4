"""Runs an answer against an `Exercise`, and gives the score and the explanation."""
