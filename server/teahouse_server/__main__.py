from teahouse_server.cli import main

main()
