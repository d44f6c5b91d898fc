"""Dazi, a desktop companion for live streamers."""
