"""The dataset, resolved once into typed items that pages, notes, rules and diff all ask."""
