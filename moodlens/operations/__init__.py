"""Running MoodLens for other people: figures, alerts, switches, rollout and review."""
