// The three loops, the adder that they feed, and its work written out in columns.
import { type Box, COLOUR, ones, type Pen, type Point } from "../pen";
import type { Arithmetic, Bits } from "../protocol";
import { NARROW, type Unit } from "../sheet";

const LOOP_HEIGHT = 32;
const LOOP_PITCH = 52;
const ROW_PITCH = 16;
const ROWS = ["carry", "x", "y", "sum"] as const;
const ROW_COLOURS = { carry: COLOUR.phosphor, x: COLOUR.neon, y: COLOUR.neon, sum: COLOUR.written };

export const arithmetic: Unit = {
  title: "Arithmetic unit",
  glides: true,
  state: (picture) => picture.arithmetic,
  arrange(width, layout) {
    const narrow = width < NARROW;
    const loopWidth = width - (narrow ? 112 : 170);
    const loops = [0, 1, 2].map((index) => ({
      x: 5,
      y: 16 + index * LOOP_PITCH,
      width: loopWidth,
      height: LOOP_HEIGHT,
    }));
    const adder = { x: width - (narrow ? 72 : 104), y: 18, width: narrow ? 44 : 60, height: 108 };
    const table = { x: 0, y: 176, width, height: ROWS.length * ROW_PITCH + 12 };
    return {
      height: table.y + table.height + 1,
      regions: [
        { part: "loops", x: 0, y: 10, width: loopWidth + 10, height: 3 * LOOP_PITCH },
        { part: "adder", x: loopWidth + 12, y: 0, width: width - loopWidth - 12, height: 166 },
        { part: "columns", ...table },
      ],
      backdrop(pen) {
        for (const loop of loops) pen.box(loop, LOOP_HEIGHT / 2, COLOUR.glass, COLOUR.steel);
        pen.box({ ...table, x: 0.5, width: width - 1 }, 4, COLOUR.glass, COLOUR.faint);
        for (const [index, row] of ROWS.entries()) pen.caption(row, 7, rowY(table, index));
        pen.bar(42, rowY(table, 2.5) - 1, width - 48, 1, COLOUR.steel);
      },
      draw(pen, { arithmetic, elapsed }, drift) {
        drawAdder(pen, adder, loopWidth + 5, arithmetic, elapsed - 1);
        for (const [index, { name, bits, value }] of arithmetic.loops.entries()) {
          const loop = loops[index];
          if (loop) drawLoop(pen, loop, name, bits, narrow ? "" : value, drift);
        }
        drawColumns(
          pen,
          table,
          arithmetic,
          elapsed,
          narrow ? layout.minorCycle / 2 : layout.minorCycle,
        );
      },
    };
  },
};

/** The point that lies a share of the way round a loop, upstream from its right end. */
function alongLoop(loop: Box, share: number): Point {
  const radius = loop.height / 2;
  const straight = loop.width - loop.height;
  const half = straight + Math.PI * radius;
  const side = share < 0.5 ? 1 : -1;
  const along = (share % 0.5) * 2 * half - (Math.PI * radius) / 2;
  const onStraight = Math.min(Math.max(along, 0), straight);
  const angle = (along - onStraight) / radius;
  return [
    loop.x + loop.width / 2 + side * (straight / 2 - onStraight - radius * Math.sin(angle)),
    loop.y + radius - side * radius * Math.cos(angle),
  ];
}

function drawLoop(pen: Pen, loop: Box, name: string, bits: Bits, value: string, drift: number) {
  const placeOf = (bit: number) => alongLoop(loop, (bit + 1 - drift) / bits.length);
  for (let bit = 0; bit < bits.length; bit++) {
    const [x, y] = placeOf(bit);
    pen.bar(x - 1.2, y - 1.2, 2.4, 2.4, COLOUR.steel);
  }
  for (const bit of ones(bits))
    pen.glow(...placeOf(bit), loop.width < 250 ? 2.8 : 3.6, COLOUR.neon);
  const y = loop.y + loop.height / 2;
  pen.text(name, loop.x + 18, y);
  pen.text(value, loop.x + loop.width - 18, y, {
    align: "right",
    mono: true,
    size: 12,
    colour: COLOUR.soft,
  });
}

function drawAdder(
  pen: Pen,
  adder: Box,
  from: number,
  arithmetic: Arithmetic,
  pulse: number,
): void {
  const right = adder.x + adder.width;
  const tapY = (loop: number) => 16 + LOOP_HEIGHT / 2 + loop * LOOP_PITCH;
  const sumY = (tapY(0) + tapY(1)) / 2;
  const carryY = adder.y + adder.height - 12;
  const under = adder.y + adder.height + 18;
  const routes: Record<(typeof ROWS)[number], Point[]> = {
    x: [
      [from, tapY(0)],
      [adder.x, tapY(0)],
    ],
    y: [
      [from, tapY(1)],
      [adder.x, tapY(1)],
    ],
    carry: [
      [right, carryY],
      [right + 12, carryY],
      [right + 12, under],
      [adder.x - 12, under],
      [adder.x - 12, carryY],
      [adder.x, carryY],
    ],
    sum: [
      [right, sumY],
      [right + 22, sumY],
      [right + 22, 4],
      [from - 30, 4],
      [from - 30, 16],
    ],
  };
  const gateX = from + 11;
  pen.wire(
    [
      [from, tapY(2)],
      [gateX, tapY(2)],
      [gateX, tapY(1)],
    ],
    COLOUR.faint,
  );
  for (const row of ROWS) {
    const lit = arithmetic[row][pulse] === "1";
    pen.wire(routes[row], lit ? ROW_COLOURS[row] : COLOUR.steel, lit ? 2.5 : 1.2);
  }
  pen.disc(gateX, tapY(1), 3, COLOUR.glass, COLOUR.steel);

  const working = arithmetic.sum[pulse] !== " ";
  pen.box(
    adder,
    7,
    pen.shading(adder, "#3a4045", "#24292d"),
    working ? COLOUR.brass : COLOUR.faint,
  );
  const middle = adder.x + adder.width / 2;
  pen.text("+", middle, sumY, {
    align: "center",
    size: 26,
    colour: working ? COLOUR.text : COLOUR.steel,
  });
  pen.box({ x: middle - 19, y: under - 8, width: 38, height: 16 }, 3, COLOUR.glass, COLOUR.steel);
  pen.caption("carry", middle, under, { align: "center", size: 11 });
  pen.caption("x", adder.x + 13, tapY(0) - 1);
  pen.caption("y", adder.x + 13, tapY(1) - 1);

  const terminals = {
    x: [adder.x, tapY(0)],
    y: [adder.x, tapY(1)],
    carry: [adder.x, carryY],
    sum: [right, sumY],
  } as const;
  for (const row of ROWS) {
    const bit = arithmetic[row][pulse] ?? " ";
    const [x, y] = terminals[row];
    pen.disc(x, y, 9, bit === "1" ? ROW_COLOURS[row] : COLOUR.glass, COLOUR.steel);
    pen.text(bit, x, y + 1, {
      align: "center",
      mono: true,
      colour: bit === "1" ? COLOUR.ink : COLOUR.text,
    });
  }
}

function rowY(table: Box, row: number): number {
  return table.y + 14 + row * ROW_PITCH;
}

/** Where all the columns do not fit, the latest are shown. */
function drawColumns(pen: Pen, table: Box, arithmetic: Arithmetic, elapsed: number, count: number) {
  const first = Math.max(elapsed - count, 0);
  const pitch = (table.width - 48) / count;
  const columnX = (pulse: number) => table.width - 6 - (pulse - first + 0.5) * pitch;
  pen.bar(columnX(elapsed - 1) - pitch / 2, table.y + 3, pitch, table.height - 6, "#ffffff24");
  for (const [index, row] of ROWS.entries()) {
    for (let pulse = first; pulse < first + count; pulse++) {
      const bit = arithmetic[row][pulse] ?? " ";
      if (bit === " " || (row === "carry" && bit === "0")) continue;
      pen.context.globalAlpha = pulse < elapsed ? 1 : 0.35;
      const colour = bit === "1" ? ROW_COLOURS[row] : COLOUR.steel;
      pen.text(bit, columnX(pulse), rowY(table, index), { colour, align: "center", mono: true });
    }
  }
  pen.context.globalAlpha = 1;
}
