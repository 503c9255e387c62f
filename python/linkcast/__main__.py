"""The `linkcast` command."""

import signal
import sys

from . import _native


def main() -> None:
    """Run the command line and exit with its code."""
    # Python would hold Ctrl-C back until the command had finished.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.exit(_native.main(["linkcast", *sys.argv[1:]]))


if __name__ == "__main__":
    main()
