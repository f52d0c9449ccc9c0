import json
import subprocess

import pytest


class Referee:
    def __init__(self, binaries, folder):
        self.program, self.folder = binaries / "sowstone-referee", folder

    def __call__(self, words, *more, code=0):
        command = [self.program, *words.split(), *more]
        run = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, timeout=170)
        assert code is None or run.returncode == code, run.stdout + run.stderr
        return run

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def games(self, game, keys, *more, count=2):
        """The games of a bot against random moves."""
        flags = f"match --game {game} --games {count} --seed 1 --margin 9000 --out -"
        record = self(f"{flags} --engine agent=random depth=1 --engine {keys}", *more).stdout
        return [json.loads(line) for line in record.splitlines()[1:]]

    def plays(self, game, keys, *more, count=2):
        games = self.games(game, keys, *more, count=count)
        assert [it["reason"] for it in games] == ["rules"] * count, games
        return games


@pytest.fixture
def referee(binaries, tmp_path):
    return Referee(binaries, tmp_path)
