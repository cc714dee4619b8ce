from ..cli.bot import main

main()
