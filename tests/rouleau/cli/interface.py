"""Lists the commands, arguments and flags of whichever `rouleau` is installed.

To record a release's, run this file with that release's Python and keep what it prints.
"""

import json

from rouleau.cli.app import program


def describe(parameter):
    return {
        "names": sorted(parameter.opts) if parameter.param_type_name == "option" else [],
        "required": parameter.required,
        "default": parameter.default,
        "takes_value": not getattr(parameter, "is_flag", False),
        "repeats": parameter.multiple or parameter.nargs == -1,
    }


def interface():
    """By command, "" being the program itself: its arguments in order, and its flags."""
    group = program()
    commands = {"": group} | {
        name: group.get_command(None, name) for name in group.list_commands(None)
    }
    return {name: [describe(one) for one in command.params] for name, command in commands.items()}


if __name__ == "__main__":
    listed = (
        f" {json.dumps(name)}: [\n" + ",\n".join(f"  {json.dumps(one)}" for one in given) + "\n ]"
        for name, given in interface().items()
    )
    print("{\n" + ",\n".join(listed) + "\n}")
