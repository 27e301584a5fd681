"""Exercises: the formula language, verdicts, and the questions as data files."""
