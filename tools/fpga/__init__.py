"""Builds bitstreams with the YoWASP tools.

synth       a program and a board's name to a bitstream
games       the coin game, for a board with only a terminal
sweep       the size of each model on a board
flow        the tools in order, through the cache; `yowasp` runs each, as `recipes` says
usage       cells and delays, by unit
programmer  the bitstream to the board
"""
