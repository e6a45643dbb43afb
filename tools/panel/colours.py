"""The panel's palette: amber neon, green phosphor and paper, on dark enamel."""

BACKGROUND = "#101418"
ENAMEL = "#1c242c"
TEXT = "#d5d9dc"
DIM = "#7c8893"
FAINT = "#39444f"
NEON = "#ffb23e"
PHOSPHOR = "#5fe08a"
ALARM = "#ff6655"
PAPER = "#e9dfc4"
INK = "#2b2620"
MINUS = "#ff6b4a"  # the animal's numbers: red toward -1 and blue toward +1, as in the plots
PLUS = "#3fa9ff"
