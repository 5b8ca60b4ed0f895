"""Joins the engine, the cryptography and the ledger: the referee is public, the player holds the secrets."""
