"""The local guide (本机引导): the four roles from rules and phrasing alone."""
