// One delay line with its amplifier, the end of that line enlarged, and all the lines.
import { BitImage, type Box, blankCanvas, COLOUR, ones, Pen, type Point, TURN } from "../pen";
import type { Layout, Mercury } from "../protocol";
import { NARROW, type Unit, wrap } from "../sheet";

const RETURN_Y = 10;
const LABEL_PITCH = 6.6; // of the characters over a word

export const mercury: Unit = {
  title: "Mercury memory",
  glides: true,
  state: (picture) => picture.mercury,
  arrange(width, layout, choices) {
    const tank = { x: 24, y: 42, width: width - 76, height: 30 };
    const lens = { x: 1, y: 96, width: width - 14, height: 46 };
    const rack = { x: 1, y: 182, width: width - 2, height: width < NARROW ? 128 : 192 };
    const length = layout.wordsPerLine * layout.minorCycle;
    const image = new BitImage(length, layout.lines, COLOUR.sound);
    const bursts = [COLOUR.sound, COLOUR.neon].map((colour) => burst(colour));
    let shown = 0;
    const keep = (line: number) => {
      choices.line = line === choices.line ? null : wrap(line, layout.lines);
    };
    return {
      height: rack.y + rack.height + 1,
      regions: [
        { part: "amplifier", x: 0, y: 0, width, height: tank.y + tank.height },
        { part: "line", ...tank, y: 22, height: tank.y + tank.height - 22 },
        { part: "magnifier", ...lens },
        {
          part: "rack",
          ...rack,
          pick: (_, down) => keep(Math.floor(down * layout.lines)),
          move: (by) => keep(shown + by),
        },
      ],
      backdrop(pen) {
        drawGlass(pen, tank, lens, layout);
        pen.box(rack, 3, COLOUR.glass, COLOUR.faint);
        pen.caption("the last pulses, enlarged", lens.x + lens.width - 44, lens.y - 9, {
          align: "right",
          size: 11,
        });
        pen.caption(`All ${layout.lines} lines`, rack.x, rack.y - 10);
      },
      draw(pen, { mercury }, drift) {
        shown = mercury.shown;
        const line = mercury.pulses.slice(shown * length, (shown + 1) * length);
        drawTank(pen, tank, line, mercury, layout, drift);
        drawLens(pen, lens, line, mercury, layout, drift, bursts);
        drawRack(pen, rack, image.of(mercury.pulses), shown);
        const note = `line ${shown} is ${choices.line === null ? "shown" : "kept"} above`;
        pen.caption(note, width - 1, rack.y - 10, { align: "right", colour: COLOUR.neon });
      },
    };
  },
};

/** The wire from the receiving crystal, through the amplifier, round to the sending one. */
function wayBack(tank: Box): Point[] {
  const middle = tank.y + tank.height / 2;
  const right = tank.x + tank.width;
  return [
    [right + 36, middle],
    [right + 48, middle],
    [right + 48, RETURN_Y],
    [3, RETURN_Y],
    [3, middle],
    [tank.x - 8, middle],
  ];
}

function drawGlass(pen: Pen, tank: Box, lens: Box, layout: Layout): void {
  const right = tank.x + tank.width;
  const bottom = tank.y + tank.height;
  const beam = { ...lens, y: bottom, height: lens.y - bottom };
  pen.shape(
    [
      [right - tank.width / layout.wordsPerLine, bottom],
      [right, bottom],
      [lens.x + lens.width, lens.y],
      [lens.x, lens.y],
    ],
    pen.shading(beam, "#a9dcf540", "#a9dcf50c"),
  );
  for (const glass of [tank, lens]) {
    const metal = pen.shading(glass, "#66737c", "#27313a", "#161d23", "#1c252c", "#46525b");
    pen.box(glass, 2, metal, COLOUR.steel);
  }
  for (const [x, glass] of [
    [tank.x - 8, tank],
    [right, tank],
    [lens.x + lens.width, lens],
  ] as const) {
    const crystal = { x, y: glass.y - 4, width: glass === lens ? 12 : 8, height: glass.height + 8 };
    pen.box(crystal, 2, pen.shading(crystal, "#f0d79a", COLOUR.brass, "#7a5f2a"));
  }
}

function drawTank(
  pen: Pen,
  tank: Box,
  line: string,
  mercury: Mercury,
  layout: Layout,
  drift: number,
) {
  const pitch = tank.width / line.length;
  const right = tank.x + tank.width;
  const middle = tank.y + tank.height / 2;
  const room = layout.minorCycle * pitch;
  pen.within({ ...tank, y: tank.y - 22, height: tank.height + 22 }, () => {
    for (const { address, label, distance, wanted } of mercury.words) {
      const colour = wanted ? COLOUR.neon : COLOUR.soft;
      const wide = layout.wordBits * pitch;
      const x = right - (distance - drift) * pitch - wide;
      pen.bar(x, tank.y - 5, wide, 1.5, wanted ? colour : COLOUR.faint);
      if (wanted) pen.bar(x, tank.y + 1, wide, tank.height - 2, `${COLOUR.neon}28`);
      const fitting = [label, String(address)].find((each) => each.length * LABEL_PITCH < room - 2);
      const text = fitting ?? (wanted ? String(address) : "");
      pen.text(text, x + wide / 2, tank.y - 14, { colour, size: 11, align: "center", mono: true });
    }
    for (const at of ones(line)) {
      const x = right - (at + 0.85 - drift) * pitch;
      const colour = isWanted(at, mercury, layout) ? COLOUR.neon : COLOUR.sound;
      pen.bar(x, tank.y + 6, Math.max(pitch * 0.7, 0.8), tank.height - 12, colour);
    }
  });

  // The pulse that was heard last is the one that has just gone in again.
  const sent = line.endsWith("1");
  const colour = !sent ? COLOUR.steel : mercury.use === "write" ? COLOUR.written : COLOUR.sound;
  pen.wire(
    [
      [right + 8, middle],
      [right + 16, middle],
    ],
    COLOUR.steel,
  );
  pen.wire(wayBack(tank), colour, sent ? 2.5 : 1.5);
  pen.arrow(tank.x + tank.width / 2, RETURN_Y, -1, colour);
  const amplifier: Point[] = [
    [right + 16, middle - 13],
    [right + 38, middle],
    [right + 16, middle + 13],
  ];
  pen.shape(amplifier, sent ? colour : COLOUR.glass, COLOUR.text);
}

function drawLens(
  pen: Pen,
  lens: Box,
  line: string,
  mercury: Mercury,
  layout: Layout,
  drift: number,
  bursts: HTMLCanvasElement[],
): void {
  const pitch = lens.width / layout.minorCycle;
  const edge = (distance: number) => lens.x + lens.width - (distance - drift) * pitch;
  const bottom = lens.y + lens.height;
  pen.within({ ...lens, height: lens.height + 18 }, () => {
    for (const { distance } of mercury.words) {
      if (distance > layout.minorCycle) continue;
      const idle = (layout.minorCycle - layout.wordBits) * pitch;
      pen.bar(edge(distance + layout.minorCycle), lens.y + 1, idle, lens.height - 2, "#0009");
      for (let bit = 0; bit < layout.wordBits; bit++) {
        const at = distance + bit;
        if (at < 0 || at > layout.minorCycle) continue;
        const image = bursts[Number(isWanted(at, mercury, layout))];
        const x = edge(at + 1);
        if (image && line[at] === "1") {
          pen.context.drawImage(image, x, lens.y + 4, pitch, lens.height - 8);
        } else pen.bar(x + 1, lens.y + lens.height / 2, pitch - 2, 1, COLOUR.steel);
        const colour = line[at] === "1" ? COLOUR.text : COLOUR.steel;
        const size = Math.min(pitch * 1.45, 11);
        pen.text(line[at] ?? "", x + pitch / 2, bottom + 10, {
          colour,
          size,
          align: "center",
          mono: true,
        });
      }
    }
  });
}

function drawRack(pen: Pen, rack: Box, image: HTMLCanvasElement, shown: number): void {
  const { context } = pen;
  const pitch = rack.height / image.height;
  context.save();
  context.imageSmoothingEnabled = false;
  context.globalAlpha = 0.6;
  context.scale(-1, 1); // pulses leave on the right
  context.drawImage(image, -rack.x - rack.width, rack.y, rack.width, rack.height);
  context.restore();
  for (let line = 1; pitch >= 3 && line <= image.height; line++) {
    pen.bar(rack.x, rack.y + line * pitch - 1, rack.width, 1, COLOUR.glass);
  }
  pen.box(
    { ...rack, y: rack.y + shown * pitch - 1.5, height: pitch + 2 },
    1,
    `${COLOUR.neon}70`,
    COLOUR.neon,
  );
}

function isWanted(at: number, mercury: Mercury, layout: Layout): boolean {
  return mercury.words.some(
    ({ wanted, distance }) => wanted && at >= distance && at < distance + layout.wordBits,
  );
}

/** A few waves of sound, swelling and dying away. */
function burst(colour: string): HTMLCanvasElement {
  const [width, height, points] = [36, 114, 60];
  const context = blankCanvas(width, height);
  const wave = Array.from({ length: points + 1 }, (_, index): Point => {
    const along = index / points;
    const swing = Math.sin(along * Math.PI) ** 2 * Math.sin(along * 3.5 * TURN);
    return [along * width, height / 2 + swing * (height / 2 - 3)];
  });
  new Pen(context).wire(wave, colour, 3.4);
  return context.canvas;
}
