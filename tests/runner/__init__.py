"""The implementation of run-golden and run-programs."""
