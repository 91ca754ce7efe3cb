"""An MCP server's tools, prompts and resources. Only lists are asked for: no tool is ever called."""

from refsync.readers.mcp.descriptors import describe
from refsync.readers.mcp.saved import read_saved
from refsync.readers.mcp.session import list_server
from refsync.readers.mcp.stdio import Stdio
from refsync.readers.programs import Programs
from refsync.readers.spec import Reading, SourceSpec, Subject


def read(spec: SourceSpec, subject: Subject, programs: Programs) -> Reading:
    if spec.file:
        return describe(read_saved(subject.root / spec.file, spec.file), spec.file)
    if spec.url:
        from refsync.readers.mcp.http import Http, is_local  # loads ssl

        with Http(spec.url, spec.headers, spec.timeout) as connection:
            listing = list_server(connection)
        # Another machine's paths are the same for every reader, whatever this one's are.
        return describe(programs.without_host(listing) if is_local(spec.url) else listing, "the server")
    with Stdio(programs.start(spec)) as pipes:
        reading = describe(programs.without_host(list_server(pipes)), "the server")
    return reading._replace(warnings=[*pipes.warnings, *reading.warnings])
