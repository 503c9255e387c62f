"""Times the release build of linkcast, and prints Markdown tables."""

import argparse
import sys
from pathlib import Path

import against
import breadth
import peer


def absolute(text: str) -> Path:
    return Path(text).absolute()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer", nargs="?", type=absolute, help="the peer script to compare with")
    parser.add_argument("--python", default=sys.executable, help="the Python that runs the peer")
    other = parser.add_mutually_exclusive_group()
    other.add_argument(
        "--features", nargs="+", type=absolute, metavar="FILE", help="time every feature"
    )
    other.add_argument("--growth", nargs=2, type=absolute, metavar="FILE", help="compare two sizes")
    other.add_argument("--threads", action="store_true", help="reproduce on one thread and on two")
    other.add_argument("--against", type=absolute, metavar="BINARY", help="time another build too")
    parser.add_argument("--quick", action="store_true", help="leave reproduce out of --against")
    parser.add_argument("--model", action="append", default=[], help="limit --growth to these")
    arguments = parser.parse_args()
    if arguments.against:
        against.compare(arguments.against, with_reproduction=not arguments.quick)
    elif arguments.features:
        breadth.survey(arguments.features)
    elif arguments.growth:
        breadth.growth(arguments.growth[0], arguments.growth[1], arguments.model)
    elif arguments.threads:
        breadth.threads()
    else:
        peer.compare(arguments.peer and [arguments.python, str(arguments.peer)])


if __name__ == "__main__":
    main()
