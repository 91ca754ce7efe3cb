"""The probe: what runs in the subject's own interpreter.

It needs only Python 3.9 and the subject's own packages, and imports nothing from the rest of refsync.
"""
