from evensong_companion.cli import main

main()
