"""Measuring the accuracy."""
