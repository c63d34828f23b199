"""One module per export format. Each lists what it reads in `SOURCES`."""
