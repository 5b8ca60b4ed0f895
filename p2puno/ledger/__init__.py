"""Notes, seals, regrouping and the transcript format. Knows no cards."""
