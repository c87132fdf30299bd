def main() -> None:
    from teahouse_server.commands import main  # not at the top: each worker process imports this module

    main.main()


if __name__ == "__main__":
    main()
