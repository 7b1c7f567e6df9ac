"""Builds toposift for a board's profile, and runs and checks that build under emulation."""
