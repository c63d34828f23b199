"""The gate through which every claim enters."""
