"""UNO for 2 to 10 players on a LAN, with no server and nobody to trust."""
