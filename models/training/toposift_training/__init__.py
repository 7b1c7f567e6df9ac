"""Trains toposift's tagger and ranker, and packs them as one model file."""
