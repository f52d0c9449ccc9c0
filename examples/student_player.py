"""What a student might hand in for Connect Four. class_adapter.py enters it."""


class Player:
    def getMove(self, board: list[list[str]]) -> int:
        """The free column that is nearest to the middle."""
        free = [column for column, cell in enumerate(board[0]) if cell == "."]
        print("I can play in", free)
        return min(free, key=lambda column: abs(column - len(board[0]) // 2))
