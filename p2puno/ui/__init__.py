"""The two tables. Screens in, commands out, and no rule of their own."""
