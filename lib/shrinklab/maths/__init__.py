"""The derivations as functions, one topic a file, on numpy and scipy alone."""
