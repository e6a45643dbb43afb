// The two wires of the bus, as an oscilloscope that sweeps from right to left would show them.
import { COLOUR, ones } from "../pen";
import type { Unit } from "../sheet";

const WIRES = [
  { name: "read", colour: COLOUR.neon, y: 22 },
  { name: "write", colour: COLOUR.written, y: 44 },
] as const;
const PULSE_HEIGHT = 14;

export const bus: Unit = {
  title: "The bus",
  state: ({ bus }) => ({ use: null, summary: bus.summary }),
  arrange(width, { minorCycle }) {
    const screen = { x: 0.5, y: 0.5, width: width - 1, height: 51 };
    const pitch = (width - 52) / minorCycle;
    const leftOf = (pulse: number) => width - 6 - (pulse + 1) * pitch;
    return {
      height: 52,
      regions: [{ part: "bus", ...screen }],
      backdrop(pen) {
        pen.box(screen, 4, COLOUR.glass, COLOUR.faint);
        for (const { name, colour, y } of WIRES) {
          pen.caption(name, 7, y - 5, { colour });
          pen.bar(46, y, width - 52, 1, `${colour}70`);
        }
      },
      draw(pen, { bus, elapsed }) {
        pen.bar(leftOf(elapsed - 1), 3, pitch, screen.height - 5, "#ffffff24");
        for (const { name, colour, y } of WIRES) {
          for (const pulse of ones(bus[name])) {
            const shade = pulse < elapsed ? colour : `${colour}45`;
            pen.bar(
              leftOf(pulse) + pitch * 0.25,
              y - PULSE_HEIGHT,
              pitch * 0.5,
              PULSE_HEIGHT,
              shade,
            );
          }
        }
      },
    };
  },
};
