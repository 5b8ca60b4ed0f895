"""Mental poker over Ed25519: masking, shuffling and their proofs, as protocol/proofs.md specifies them."""
