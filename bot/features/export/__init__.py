"""Standings, results, ratings and matches as files for an organiser to keep."""
