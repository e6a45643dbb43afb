// The learner's lead, trial by trial, against the band within which luck would keep it.
import { h, setChildren, svg } from "../shell/dom";
import type { Point } from "./calls";
import { formatCount } from "./format";

const MOST_POINTS = 1200;
const MARGIN = { top: 8, right: 10, bottom: 22, left: 44 };
const ORIGIN: Point = [0, 0, 0];

export class LeadChart {
  private readonly picture = svg("svg", { role: "img" });
  private readonly frame = h("div", { class: "lead-chart" }, this.picture);
  readonly element = h(
    "figure",
    {},
    this.frame,
    h("figcaption", {}, "Two fair coins would be inside the shaded band 19 times in 20."),
  );
  private points = [ORIGIN];
  private band?: Point[];
  private size = { width: 0, height: 0 };

  constructor(
    private readonly above: string,
    private readonly below: string,
  ) {
    new ResizeObserver(([entry]) => {
      this.size = entry?.contentRect ?? this.size;
      this.draw();
    }).observe(this.frame);
  }

  /** Without a `band` for the whole game, the chart grows as the game does. */
  reset(band?: Point[]): void {
    this.points = [ORIGIN];
    this.band = band;
    this.draw();
  }

  add(points: Point[]): void {
    const latest = points.at(-1);
    if (!latest) return;
    this.points.push(...points);
    if (this.points.length > MOST_POINTS) this.points = thinned(this.points, latest);
    this.draw();
  }

  private draw(): void {
    const { points, size } = this;
    const [trials, lead, luck] = points.at(-1) ?? ORIGIN;
    const leader = `${lead > 0 ? this.above : this.below} by ${formatCount(Math.abs(lead))}`;
    const place = Math.abs(lead) > luck ? "outside" : "inside";
    this.picture.ariaLabel = `${lead ? leader : "Level"} after ${formatCount(trials)} trials, ${place} the band of luck.`;
    if (!size.width) return;

    const band = this.band ?? points;
    const [lastTrial, , widest] = band.at(-1) ?? ORIGIN;
    const length = Math.max(lastTrial, 10);
    const reach = 1.15 * Math.max(widest, 5, ...points.map((point) => Math.abs(point[1])));
    const [left, right] = [MARGIN.left, size.width - MARGIN.right];
    const [top, bottom] = [MARGIN.top, size.height - MARGIN.bottom];
    const x = (trial: number) => left + ((right - left) * trial) / length;
    const y = (value: number) => (top + bottom) / 2 - ((bottom - top) * value) / reach / 2;
    const at = (trial: number, value: number) => `${x(trial).toFixed(1)},${y(value).toFixed(1)}`;
    const edge = (side: number) => band.map(([trial, , limit]) => at(trial, side * limit));

    setChildren(
      this.picture,
      svg("polygon", { class: "luck", points: [...edge(1), ...edge(-1).reverse()].join(" ") }),
      ticks(reach, 2.5)
        .flatMap((value) => (value ? [value, -value] : [0]))
        .map((value) => [
          svg("path", { class: value ? "grid" : "level", d: `M${left},${y(value)}H${right}` }),
          svg("text", { class: "lead", x: left - 6, y: y(value) + 4 }, short(Math.abs(value))),
        ]),
      ticks(length, (right - left) / 90).map((trial) =>
        svg(
          "text",
          { class: "trial", x: x(trial), y: bottom + 17 },
          trial ? short(trial) : "trial",
        ),
      ),
      svg("text", { class: "side", x: left + 6, y: top + 14 }, this.above),
      svg("text", { class: "side", x: left + 6, y: bottom - 6 }, this.below),
      svg("polyline", { points: points.map(([trial, value]) => at(trial, value)).join(" ") }),
      svg("circle", { cx: x(trials), cy: y(lead), r: 4 }),
    );
  }
}

/** Keeps a point for each even stretch of the game, so that an endless one takes no more room. */
function thinned(points: Point[], latest: Point): Point[] {
  const stretch = (point: Point) => Math.ceil(((point[0] / (latest[0] || 1)) * MOST_POINTS) / 2);
  const firsts = points.filter(
    (point, i) => !i || stretch(point) > stretch(points[i - 1] ?? point),
  );
  return [...firsts, latest];
}

/** Round numbers from 0 to `end`, in about `count` steps at most. */
function ticks(end: number, count: number): number[] {
  const power = 10 ** Math.floor(Math.log10(end / count));
  const step = power * ([1, 2, 5].find((factor) => factor * power * count >= end) ?? 10);
  return Array.from({ length: Math.floor(end / step) + 1 }, (_, index) => index * step);
}

const compact = new Intl.NumberFormat("en", { notation: "compact" });
const short = (count: number) => (count < 10_000 ? formatCount(count) : compact.format(count));
