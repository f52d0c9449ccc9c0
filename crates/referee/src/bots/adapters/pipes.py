"""The start of each Python adapter. The referee joins it to the adapter's own file."""

import os
import sys

# The referee's pipes move out of the student's reach, even that of C code and subprocesses.
_requests, _answers = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w", buffering=1)
os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
os.dup2(2, 1)
sys.__dict__.update(referee=(_requests, _answers))
sys.argv.pop(0)
sys.path[0] = os.path.dirname(os.path.abspath(sys.argv[0]))
