"""All SQL: the schema, and one module for each family of tables."""
