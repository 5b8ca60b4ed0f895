"""Runs one machine's seats: table, network, storage and timers."""
