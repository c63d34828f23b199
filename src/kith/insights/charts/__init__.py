"""Charts of an analysis. `layouts` makes a drawing, which `svg` and `png` each write out."""
