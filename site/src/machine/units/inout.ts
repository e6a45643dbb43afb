// The register through which words come and go, the three devices, and the end of the paper.
import { COLOUR } from "../pen";
import { NARROW, type Unit } from "../sheet";

const LINE_PITCH = 17;

export const inout: Unit = {
  title: "Input and output",
  state: (picture) => picture.inout,
  arrange(width) {
    const register = { x: 1, y: 1, width: width - 2, height: 18 };
    const top = 28;
    const height = 3 * LINE_PITCH + 8;
    const stacked = width < NARROW;
    const devices = stacked ? width : 190;
    const paper = stacked
      ? { x: 0, y: top + height, width, height }
      : { x: devices + 14, y: top, width: width - devices - 14, height };
    const bottom = paper.y + paper.height;
    return {
      height: bottom,
      regions: [{ part: "inout", x: 0, y: 0, width, height: bottom }],
      backdrop: (pen) =>
        pen.box(paper, 2, pen.shading(paper, "#b9b29f", COLOUR.paper, COLOUR.paper)),
      draw(pen, { inout }) {
        pen.register(inout.register, register);
        for (const [index, { name, progress }] of inout.units.entries()) {
          const y = top + 12 + index * LINE_PITCH;
          const busy = progress !== null;
          pen.lamp(7, y, 4.5, busy);
          pen.text(name, 19, y, { colour: busy ? COLOUR.neon : COLOUR.soft });
          pen.bar(110, y - 2, devices - 110, 4, COLOUR.glass);
          if (busy) pen.bar(110, y - 2, (devices - 110) * progress, 4, COLOUR.neon);
        }
        const style = { colour: COLOUR.ink, mono: true, size: 12, room: paper.width - 16 };
        for (const [index, line] of inout.paper.toReversed().entries()) {
          pen.text(line, paper.x + 8, bottom - 12 - index * LINE_PITCH, style);
        }
      },
    };
  },
};
