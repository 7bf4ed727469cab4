"""Lays grades out for import, with a module for each system."""
