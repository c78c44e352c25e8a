"""`python -m wtgpp`."""

from wtgpp.cli import main

if __name__ == "__main__":
    main()
