import sys

from htmlparse_spiders.cli import main

sys.exit(main())
