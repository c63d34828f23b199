"""The workbench in a browser, and the same memory for programs over HTTP."""
