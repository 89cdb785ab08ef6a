"""docker/compose.yaml, with its variables filled in as Compose would."""

import re
from pathlib import Path

import yaml

CHECKOUT = Path(__file__).parents[2]
DOCKER = CHECKOUT / "docker"
VARIABLE = re.compile(r"\$\$|\$\{(\w+):([-?+])([^}]*)\}")


def compose_file(variables):
    def value(match):
        name, operator, argument = match.groups()
        if name is None:
            return "$"
        given = variables.get(name, "")
        if operator == "?" and not given:
            raise KeyError(name)
        return (argument if given else "") if operator == "+" else given or argument

    def filled(node):
        if isinstance(node, dict):
            return {key: filled(each) for key, each in node.items()}
        if isinstance(node, list):
            return list(map(filled, node))
        return VARIABLE.sub(value, node) if isinstance(node, str) else node

    return filled(yaml.safe_load((DOCKER / "compose.yaml").read_text()))
