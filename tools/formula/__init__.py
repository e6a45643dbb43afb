"""Kirsch's closing idea: reading the opponent's strategy off the conditioning numbers."""

from seac.tools.formula.strategy import Strategy, find_formula, read_moves

__all__ = ["Strategy", "find_formula", "read_moves"]
