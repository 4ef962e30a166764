"""The processes that serve MoodLens, and a local PostgreSQL and Redis to try hosted mode on."""
