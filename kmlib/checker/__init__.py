"""Runs a student's function against an exercise, and explains the verdict."""
