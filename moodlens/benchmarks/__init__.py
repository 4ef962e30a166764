"""Load, scale and fault runs against the real `moodlens serve`, on loopback and scratch data."""
