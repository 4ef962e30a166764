"""Counts, kept by period so that reading them costs the same however much is stored."""
