import os
import sys

# `python -m` puts the working folder first, where a student's random.py would replace the real one.
if sys.path[0] == os.getcwd() != os.path.dirname(os.path.dirname(__file__)):
    del sys.path[0]

if __name__ == "__main__":
    from grader.cli.main import main

    sys.exit(main())
