from dazi.cli.main import main

main()
