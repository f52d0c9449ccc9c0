"""python-chess, a real UCI client, drives the engine."""

import logging

import chess.engine
import pytest


def exchange(engine, lines, until):
    """Sends lines and returns the words of each reply up to the one that starts with `until`."""

    class Exchange(chess.engine.BaseCommand):
        def __init__(self, protocol):
            super().__init__(protocol)
            self.protocol, self.heard = protocol, []

        def start(self):
            for line in lines:
                self.protocol.send_line(line)

        def line_received(self, line):
            self.heard.append(line.split())
            if line.startswith(until):
                self.result.set_result(self.heard)
                self.set_finished()

    return engine.communicate(Exchange)


@pytest.mark.parametrize("game", ["konane:6x6", "connect4", "oware", "kalah"])
def test_a_whole_game(sowstone, game, caplog):
    with caplog.at_level(logging.WARNING), chess.engine.SimpleEngine.popen_uci(sowstone) as engine:
        assert engine.id["name"].startswith("Sowstone")
        assert engine.options["UCI_Variant"].default in engine.options["UCI_Variant"].var
        engine.configure({"Game": game, "Hash": 2, "Threads": 2, "Move Overhead": 0, "Seed": "1"})
        engine.ping()
        moves = []
        while True:
            position = f"position startpos moves {' '.join(moves)}"
            legal = exchange(engine, [position, "query moves"], "response")[-1][1:]
            best = exchange(engine, ["go depth 5 wtime 60000 btime 60000"], "bestmove")[-1][1]
            if not legal:
                break
            assert best in legal
            moves.append(best)
        assert best == "0000"
        assert exchange(engine, ["query result"], "response")[-1][1] in ("p1win", "p2win", "draw")
        engine.quit()
        assert engine.returncode.result() == 0
    assert not caplog.records, "the client found something to complain of"
