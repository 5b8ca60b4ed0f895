"""The table in the terminal: screens in, commands out, and no rule of its own."""

from p2puno.ui.terminal.app import run_terminal

__all__ = ["run_terminal"]
