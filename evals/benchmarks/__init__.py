"""Timings and costs. Nothing here runs in the tests."""
