"""`p2puno rules`."""

from typing import TYPE_CHECKING

import click

from p2puno.cli.flags import language_flag, rules_flags
from p2puno.cli.output import print_json, print_line

if TYPE_CHECKING:
    from p2puno.engine.rules import Rules


@click.command()
@rules_flags
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
@language_flag
def rules(rules: "Rules", as_json: bool) -> None:
    """Show the rules that --rules and --set give.

    What it prints is itself a rules file.
    """
    import json

    from p2puno.text import option_text

    if as_json:
        print_json(rules)
        return
    for key in rules.__struct_fields__:
        print_line(f"{f'{key} = {json.dumps(getattr(rules, key))}':<28} # {option_text(key, rules)}")
