"""Makes a man page of a program's `--help`, for the one that cannot write its own."""

import re

# clap indents an argument by two or six spaces, and text on a line of its own by more.
ARGUMENT = re.compile(r" {2,6}(\S.*?)(?: {2,}(.*))?")


def escaped(text: str) -> str:
    """For roff, in which a line that starts with a dot or a quote is a request."""
    return "\\&" + text.strip().replace("\\", "\\e").replace("-", "\\-")


def man_page(program: str, version: str, summary: str, about: str, command_help: str) -> str:
    usage, *lines = command_help.split("Usage: ", 1)[1].splitlines()
    page = [f'.TH {program.upper()} 1 "" "{program} {version}"', ".nh", ".ad l"]
    page += [".SH NAME", f"{program} \\- {summary}", ".SH SYNOPSIS", escaped(usage), ".SH DESCRIPTION", escaped(about)]
    for line in filter(str.strip, lines):
        if not line.startswith(" ") and line.endswith(":"):
            page += [".SH", escaped(line.removesuffix(":").upper())]
        elif argument := ARGUMENT.fullmatch(line):
            page += [".TP", f"\\fB{escaped(argument[1])}\\fR", *map(escaped, filter(None, [argument[2]]))]
        else:
            page.append(escaped(line))
    return "\n".join([*page, ".SH SEE ALSO", ".BR toposift (1)", ""])
