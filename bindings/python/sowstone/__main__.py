"""`python -m sowstone` is the program `sowstone`."""

from sowstone._programs import engine

engine()
