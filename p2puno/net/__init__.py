"""Links, the lobby, the mesh and discovery, on trio. protocol/network.md specifies what they send."""
