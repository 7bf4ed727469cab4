"""Reads the file names in a download, with a module for each system."""
