"""Any program's command line, read from its `--help`.

`crawl` runs the program. `commands` reads one help text, which `sections` cuts into parts and rows:
`usage` reads the usage lines, `parameters` the rows, and `remarks` what a row says in brackets.
"""
