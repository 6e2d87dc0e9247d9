"""Grading and counting solutions, of boards in memory or in files."""
