"""What a forked copy of the command runs. Importing it loads the games once for all copies."""

import os
import sys

from bot.cli import main
from rulesets import installed_games

installed_games()


def command(folder, arguments, environment, stdin, output):
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    os.dup2(os.open(stdin, os.O_RDONLY), 0)
    for number, path in enumerate(output, 1):
        os.dup2(os.open(path, os.O_WRONLY | os.O_CREAT), number)
    sys.stdin = open(0, closefd=False)  # noqa: SIM115
    sys.exit(main(arguments))
