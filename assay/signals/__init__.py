"""Metrics and scores: functions of frames."""
