"""`moodlens eval`: plays the cases in worker processes, each with the real turn service on a scratch database."""
