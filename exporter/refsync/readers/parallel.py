from refsync.readers.reading import attempt_all as attempt_all
