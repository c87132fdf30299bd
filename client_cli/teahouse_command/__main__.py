import sys

from teahouse_command.main import main

sys.exit(main())
