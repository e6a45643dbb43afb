// One Williams tube enlarged, the bank of all of them, and the shift register.
import { BitImage, type Box, COLOUR, type Pen, type Point } from "../pen";
import type { Layout, Williams } from "../protocol";
import { NARROW, type Unit, wrap } from "../sheet";

const BANK_COLUMNS = 8;

export const williams: Unit = {
  title: "Williams memory",
  state: (picture) => picture.williams,
  arrange(width, layout, choices) {
    const tubes = layout.tubeNames.length;
    const stacked = width < NARROW;
    const diameter = stacked ? Math.min(width, 250) : width * 0.44;
    const face = {
      x: stacked ? (width - diameter) / 2 : 0,
      y: 2,
      width: diameter,
      height: diameter,
    };
    const rows = Math.ceil(tubes / BANK_COLUMNS);
    const bankX = stacked ? 0 : diameter + 16;
    const cell = (width - bankX) / BANK_COLUMNS;
    const bankY = stacked ? diameter + 12 : 2 + (diameter - rows * cell) / 2;
    const bank = { x: bankX, y: bankY, width: width - bankX, height: rows * cell };
    const top = Math.max(face.y + diameter, bank.y + bank.height) + 24;
    const register = { x: 1, y: top, width: width - 2, height: 18 };
    const image = new BitImage(layout.rasterWidth, layout.rasterHeight * tubes, COLOUR.phosphor);

    // The highest bit comes first, as in a number.
    const tubeAt = (place: number) => tubes - 1 - place;
    const smallFace = (tube: number): Box => ({
      x: bank.x + (tubeAt(tube) % BANK_COLUMNS) * cell + 1,
      y: bank.y + Math.floor(tubeAt(tube) / BANK_COLUMNS) * cell + 1,
      width: cell - 2,
      height: cell - 2,
    });
    const smallFaces = Array.from({ length: tubes }, (_, tube) => smallFace(tube));

    return {
      height: register.y + register.height + 1,
      regions: [
        { part: "tube", ...face },
        {
          part: "bank",
          ...bank,
          pick(across, down) {
            const place =
              Math.floor(down * rows) * BANK_COLUMNS + Math.floor(across * BANK_COLUMNS);
            choices.tube = wrap(tubeAt(place), tubes);
          },
          move(by) {
            choices.tube = wrap(choices.tube - by, tubes);
          },
        },
        { part: "shift-register", ...register, y: register.y - 18, height: register.height + 18 },
      ],
      backdrop(pen) {
        drawScreen(pen, face, 7);
        for (const small of smallFaces) drawScreen(pen, small, 1.2);
        const raster = rasterOf(face);
        for (let spot = 0; spot < layout.rasterWidth * layout.rasterHeight; spot++) {
          const [x, y] = placeOf(spot, raster, layout);
          pen.disc(x, y, 0.8, `${COLOUR.phosphor}55`);
        }
        pen.caption("Shift register", register.x, register.y - 10);
      },
      draw(pen, { williams }) {
        const spots = image.of(williams.spots);
        const { rasterWidth: across, rasterHeight: down } = layout;
        for (const [tube, small] of smallFaces.entries()) {
          const raster = rasterOf(small);
          pen.context.drawImage(
            spots,
            0,
            tube * down,
            across,
            down,
            raster.x,
            raster.y,
            raster.width,
            raster.height,
          );
          const [x, y] = placeOf(williams.beam.at(-1) ?? 0, raster, layout);
          pen.bar(x - 1, y - 1, 2, 2, "#fff");
        }
        const chosen = smallFace(choices.tube);
        pen.arc(centreOf(chosen), chosen.width / 2, 0, 1, COLOUR.neon, 2);
        drawRaster(pen, face, williams, choices.tube, layout);
        pen.register(williams.shiftRegister, register, COLOUR.phosphor);
      },
    };
  },
};

function centreOf(box: Box): Point {
  return [box.x + box.width / 2, box.y + box.height / 2];
}

function rasterOf(face: Box): Box {
  const [x, y] = centreOf(face);
  const [width, height] = [face.width * 0.76, face.height * 0.48];
  return { x: x - width / 2, y: y - height / 2, width, height };
}

function placeOf(spot: number, raster: Box, { rasterWidth, rasterHeight }: Layout): Point {
  return [
    raster.x + ((spot % rasterWidth) + 0.5) * (raster.width / rasterWidth),
    raster.y + (Math.floor(spot / rasterWidth) + 0.5) * (raster.height / rasterHeight),
  ];
}

function drawScreen(pen: Pen, face: Box, rim: number): void {
  const [x, y] = centreOf(face);
  const radius = face.width / 2;
  const glass = pen.context.createRadialGradient(x, y - radius / 4, 0, x, y, radius);
  glass.addColorStop(0, "#15301f");
  glass.addColorStop(0.75, "#0b1a11");
  glass.addColorStop(1, "#040806");
  pen.disc(x, y, radius, pen.shading(face, "#8d979d", "#3b4247", "#23282b"));
  pen.disc(x, y, radius - rim, glass);
}

function drawRaster(pen: Pen, face: Box, williams: Williams, tube: number, layout: Layout): void {
  const raster = rasterOf(face);
  const count = layout.rasterWidth * layout.rasterHeight;
  const dash = (raster.width / layout.rasterWidth) * 0.78;
  for (let spot = 0; spot < count; spot++) {
    if (williams.spots[tube * count + spot] !== "1") continue;
    const [x, y] = placeOf(spot, raster, layout);
    pen.bar(x - dash / 2, y - 1.3, dash, 2.6, COLOUR.phosphor);
  }
  if (williams.wanted !== null) {
    pen.arc(placeOf(williams.wanted, raster, layout), 6.5, 0, 1, COLOUR.neon, 1.5);
  }
  for (const [index, spot] of williams.beam.entries()) {
    pen.context.globalAlpha = ((index + 1) / williams.beam.length) ** 3;
    pen.glow(...placeOf(spot, raster, layout), 4, COLOUR.phosphor);
  }
  pen.context.globalAlpha = 1;
  const [x] = centreOf(face);
  const style = { align: "center", room: face.width * 0.62 } as const;
  pen.caption(layout.tubeNames[tube] ?? "", x, raster.y - face.height * 0.08, style);
  pen.caption(williams.beamNote, x, raster.y + raster.height + face.height * 0.08, style);
}
