"""The rules of UNO: pure, deterministic, and blind to the cards in a hand."""
