"""Rates, intervals, calibration and thresholds, in NumPy alone."""
