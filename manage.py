#!/usr/bin/env python
from moodlens.cli import main

if __name__ == "__main__":
    main()
