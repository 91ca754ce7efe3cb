"""The environment variables that source code reads and sets, found in its syntax trees. Nothing is run.

`reads` follows the environment to the places that read it, and `values` works out the names there. Both see
code only in the forms of `syntax`, which each of the `languages` gives to its own nodes.
"""
