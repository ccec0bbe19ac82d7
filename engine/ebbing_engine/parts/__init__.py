"""The small parts that methods are made of."""
