"""`moodlens eval`: the cases, played against the real turn service in processes with scratch databases."""
