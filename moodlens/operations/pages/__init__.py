"""The 运营 section of admin, the metrics endpoint, and the one page that users see."""
