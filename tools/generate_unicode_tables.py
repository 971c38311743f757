"""Rewrites the Unicode tables of the strings and text plugins. Needs Python 3.11."""

from pathlib import Path

from unicode_tables import from_python, from_re2, from_tokenizers

PLUGINS = Path(__file__).parent.parent / "plugins"

if __name__ == "__main__":
    (PLUGINS / "strings/native/unicode_tables.cc").write_text(from_python.source())
    (PLUGINS / "strings/native/regex/re2_tables.cc").write_text(from_re2.source())
    (PLUGINS / "text/native/unicode_tables.cc").write_text(from_tokenizers.source())
