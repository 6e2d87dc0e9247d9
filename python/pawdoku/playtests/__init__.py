"""The playtest loop: deal batches, read what comes back, and calibrate."""
