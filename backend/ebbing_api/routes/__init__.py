"""Thin routes: each parses a request and calls a service."""
