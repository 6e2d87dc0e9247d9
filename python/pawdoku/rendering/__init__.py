"""Boards, steps and tables for people to look at."""
