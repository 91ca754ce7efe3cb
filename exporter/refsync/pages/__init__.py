"""Hand-written pages, read once for regions, mirrors and rules alike."""
