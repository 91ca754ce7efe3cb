"""Any program's command line, read from its `--help`.

`crawl` runs the program. `text` reads one help text, which `sections` cuts into parts and rows. `usage`,
`lists`, `parameters` and `remarks` read those, and `entries` makes the dataset's entries of it all.
"""
