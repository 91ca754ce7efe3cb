"""From a JSON Schema to the keys and facts that a page shows."""
