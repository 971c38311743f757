"""Writes a plugin's C++ header, and new plugin projects."""
