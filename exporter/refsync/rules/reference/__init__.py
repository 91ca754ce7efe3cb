"""Hand-written reference, read once for every rule: its rows, their items, and what it states of them."""
