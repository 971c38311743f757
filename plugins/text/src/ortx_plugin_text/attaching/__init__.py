"""Joins a tokenizer and a model into one model that takes text."""
