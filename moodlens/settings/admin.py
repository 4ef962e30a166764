UNFOLD = {"SITE_TITLE": "MoodLens", "SITE_HEADER": "MoodLens"}
