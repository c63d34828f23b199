"""A digest as a web page, a long picture or parts to paste. Each is made from its text."""
