"""Owners, encrypted storage, the turn service, and the pages and API on top of it."""
