"""Where we depart from the tools' usual settings."""

# No word read from a memory as it is being written is ever used. Unless Yosys is told so, it builds
# a bypass around each, which for the mercury takes 140 cells.
TRUST_MEMORIES = "proc; memory_collect; setparam -set RD_COLLISION_X_MASK 1'1 r:WR_PORTS=1"

# By Amaranth's name for the tool chain.
FAMILY_OPTIONS = {
    # Yosys 0.71 lets the undefined bits of a part-used block RAM spoil the contents beside them.
    # So stop once the blocks are chosen, and clear those bits.
    "IceStorm": {
        "synth_opts": "-run :map_ram",
        "script_after_synth": "memory_libmap -lib +/ice40/brams.txt; "
        "setundef -zero -params t:$__ICE40_RAM4K_; synth_ice40 -run map_ram:",
    },
    # Wide multiplexers and carry chains cost a serial machine more cells than they are worth.
    "Trellis": {"synth_opts": "-nowidelut -noccu2"},
}

# At 100 MHz, three quarters of the ECP5's slowest path is wire.
PLACER_OPTIONS = {"IceStorm": "", "Trellis": "--placer-heap-timingweight 30"}
