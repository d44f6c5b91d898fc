"""Offline tasks for `predict` and `eval`. They call what the live loop calls."""
