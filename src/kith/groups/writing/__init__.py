"""The writers of a digest, and the checks that all of them go through."""
