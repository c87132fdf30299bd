import sys

from teahouse_client.cli import main

sys.exit(main())
