from teahouse_server.commands.main import main

main()
