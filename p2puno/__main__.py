from p2puno.cli import main

main()
