// The order register with its fields, the clock, and the steps of the order.
import { type Box, COLOUR, type Pen, type Point } from "../pen";
import type { Control, Layout } from "../protocol";
import { NARROW, type Unit } from "../sheet";

const STEP_PITCH = 18;

export const control: Unit = {
  title: "Control",
  state: (picture) => picture.control,
  arrange(width, layout) {
    const narrow = width < NARROW;
    const register = { x: 1, y: 1, width: width - 2, height: 18 };
    const size = narrow ? 92 : 108;
    const clock = { x: 0, y: narrow ? 76 : 68, width: size, height: size };
    const left = size + (narrow ? 10 : 26);
    const steps = { x: left, y: 68, width: width - left, height: 6 * STEP_PITCH };
    return {
      height: steps.y + steps.height,
      regions: [
        { part: "order", ...register, height: 60 },
        { part: "clock", ...clock },
        { part: "steps", ...steps },
      ],
      backdrop: (pen) => drawDial(pen, clock, layout),
      draw(pen, { control }) {
        pen.register(control.register, register);
        drawFields(pen, register, control, narrow);
        drawHands(pen, clock, control, layout);
        drawSteps(pen, steps, control, narrow);
      },
    };
  },
};

function drawFields(pen: Pen, register: Box, control: Control, narrow: boolean): void {
  const pitch = register.width / control.register.length;
  const y = register.y + register.height + 3;
  for (const { name, first, width, value, wanted } of control.fields) {
    const right = register.x + register.width - first * pitch - 1.5;
    const left = right - width * pitch + 3;
    const colour = wanted ? COLOUR.neon : COLOUR.soft;
    pen.wire(
      [
        [left, y],
        [left, y + 4],
        [right, y + 4],
        [right, y],
      ],
      colour,
      1,
    );
    const middle = (left + right) / 2;
    pen.text(name, middle, y + 15, { colour, align: "center", italic: true, size: 14 });
    pen.text(value, middle, y + 31, {
      colour: wanted ? COLOUR.neon : COLOUR.text,
      align: "center",
      mono: true,
      size: narrow ? 10 : 12,
      room: width * pitch + 2,
    });
  }
}

function rings(clock: Box): { centre: Point; outer: number; inner: number } {
  const radius = clock.width / 2;
  return { centre: [clock.x + radius, clock.y + radius], outer: radius - 8, inner: radius - 18 };
}

function segment(
  pen: Pen,
  centre: Point,
  radius: number,
  index: number,
  count: number,
  colour: string,
) {
  const gap = 0.8 / radius / 4;
  pen.arc(centre, radius, index / count + gap, (index + 1) / count - gap, colour, 7);
}

function drawDial(pen: Pen, clock: Box, { minorCycle, wordBits, wordsPerLine }: Layout): void {
  const { centre, outer, inner } = rings(clock);
  pen.disc(...centre, clock.width / 2 - 1, COLOUR.glass, COLOUR.brass);
  for (let pulse = 0; pulse < minorCycle; pulse++) {
    segment(pen, centre, outer, pulse, minorCycle, pulse < wordBits ? COLOUR.faint : "#24282a");
  }
  for (let word = 0; word < wordsPerLine; word++) {
    segment(pen, centre, inner, word, wordsPerLine, "#24303a");
  }
  pen.caption("pulse", centre[0], centre[1] + 13, { align: "center", size: 11 });
}

function drawHands(pen: Pen, clock: Box, { pulse, minor }: Control, layout: Layout): void {
  const { centre, outer, inner } = rings(clock);
  pen.arc(centre, outer, 0, pulse / layout.minorCycle, `${COLOUR.neon}60`, 7);
  segment(pen, centre, outer, pulse, layout.minorCycle, COLOUR.neon);
  segment(pen, centre, inner, minor, layout.wordsPerLine, COLOUR.sound);
  pen.text(String(pulse), centre[0], centre[1] - 4, { align: "center", mono: true, size: 19 });
}

function drawSteps(pen: Pen, steps: Box, control: Control, narrow: boolean): void {
  const top = steps.y + (steps.height - (control.steps.length - 1) * STEP_PITCH) / 2;
  const x = steps.x + 8;
  pen.wire(
    [
      [x, top],
      [x, top + (control.steps.length - 1) * STEP_PITCH],
    ],
    COLOUR.faint,
  );
  const noteX = x + (narrow ? 86 : 130);
  for (const [index, { name, note, state }] of control.steps.entries()) {
    const y = top + index * STEP_PITCH;
    const present = state === "now" || state === "waiting";
    pen.lamp(x, y, 5, state === "now");
    if (state === "done") pen.disc(x, y, 2.5, COLOUR.brass);
    if (state === "waiting") pen.arc([x, y], 5, 0, 1, COLOUR.neon, 2);
    const colour = present ? COLOUR.neon : state === "done" ? COLOUR.text : COLOUR.soft;
    pen.text(name, x + 13, y, { colour, size: narrow ? 12 : 14, room: noteX - x - 15 });
    pen.caption(note, noteX, y, { colour, room: steps.x + steps.width - noteX });
  }
}
