"""The parts of generate_unicode_tables.py."""
