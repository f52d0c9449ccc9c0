# Runs a ConnectX agent: the last callable of the file that the first argument names.

import inspect
import json
import sys
from numbers import Integral
from pathlib import Path
from typing import Any


class Fields(dict[str, Any]):
    """Agents read fields both as keys and as attributes."""

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(name)
        return self[name]

    def __setattr__(self, name: str, value: Any) -> None:
        self[name] = value


def main() -> None:
    path, (requests, answers) = sys.argv[0], vars(sys).pop("referee")
    names: dict[str, Any] = {"__name__": "submission", "__file__": path}
    exec(compile(Path(path).read_bytes(), path, "exec"), names)
    callables = [value for value in names.values() if callable(value)]
    if not callables:
        sys.exit(f"{path} defines no function, such as agent(observation, configuration)")
    agent = callables[-1]
    wanted = agent.__code__.co_argcount if inspect.isfunction(agent) else 2
    for line in requests:
        column = agent(*json.loads(line, object_hook=Fields)[:wanted])
        print(int(column) if isinstance(column, Integral) else ascii(column), file=answers)


main()
