// Lays out and paints a timeline: a lane for each category, in which ranks run down and time across.

import { d3 } from "../core/d3.js";
import { cssColor, freshContext } from "../core/dom.js";
import { fittingUnit, number, percentage, shortened } from "../core/format.js";
import { sequential } from "../core/scales.js";

/** @typedef {{lane: number, row: number, bin: number}} Cell */

const LEFT = 52;
const RIGHT = 16;
const TITLE_HEIGHT = 24;
const AXIS_HEIGHT = 28;
const LEAST_LANE_HEIGHT = 64;
const MOST_ROW_HEIGHT = 28;
const LABEL_HEIGHT = 22;
const TICK_SPACING = 110;

export class Lanes {
  /**
   * @param {import("./answer.js").Timeline} timeline
   * @param {number} width
   * @param {number} room the height to fill; lanes take more if a row would be under a pixel
   */
  constructor(timeline, width, room) {
    this.timeline = timeline;
    this.lanes = [...d3.group(timeline.rows, (row) => row.category).values()];
    this.rowCount = this.lanes[0]?.length ?? 0;
    const each = Math.max(LEAST_LANE_HEIGHT, (room - AXIS_HEIGHT) / this.lanes.length - TITLE_HEIGHT);
    this.laneHeight = Math.floor(Math.max(this.rowCount, Math.min(each, MOST_ROW_HEIGHT * this.rowCount)));
    this.rowHeight = this.laneHeight / this.rowCount;
    this.width = width;
    this.height = this.lanes.length * (TITLE_HEIGHT + this.laneHeight);
    this.binWidth = (width - LEFT - RIGHT) / timeline.binCount;
    this.fullPercent = Math.max(100, Math.ceil(d3.max(timeline.rows, (row) => d3.max(row.percent, Number)) ?? 0));
  }

  /**
   * The cell at a point, or the nearest one.
   *
   * @param {number} x
   * @param {number} y
   * @param {number} [lane]
   */
  cellAt(x, y, lane = Math.floor(y / (TITLE_HEIGHT + this.laneHeight))) {
    const row = Math.floor((y - this.top(lane)) / this.rowHeight);
    const bin = Math.floor((x - LEFT) / this.binWidth);
    const cell = this.nearest({ lane, row, bin });
    return { ...cell, inside: cell.lane === lane && cell.row === row && cell.bin === bin };
  }

  /** @param {Cell} cell */
  nearest({ lane, row, bin }) {
    return {
      lane: within(lane, this.lanes.length),
      row: within(row, this.rowCount),
      bin: within(bin, this.timeline.binCount),
    };
  }

  /** @param {number} lane */
  top(lane) {
    return TITLE_HEIGHT + lane * (TITLE_HEIGHT + this.laneHeight);
  }

  /** @param {number} bin */
  left(bin) {
    return LEFT + bin * this.binWidth;
  }

  /** @param {number} bin */
  edgeNs(bin) {
    return this.timeline.startNs + bin * this.timeline.binWidthNs;
  }

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {number | null} markedRank
   */
  paint(canvas, markedRank) {
    const context = freshContext(canvas, this.width, this.height);
    const [text, muted, blank, mark] = ["--text", "--muted", "--raised", "--highlight"].map(cssColor);
    const span = this.width - LEFT - RIGHT;
    context.imageSmoothingEnabled = false;
    this.lanes.forEach((rows, lane) => {
      const top = this.top(lane);
      context.fillStyle = blank;
      context.fillRect(LEFT, top, span, this.laneHeight);
      context.drawImage(this.#picture(rows), LEFT, top, span, this.laneHeight);
      context.textAlign = "left";
      context.fillStyle = text;
      context.fillText(shortened(rows[0].category.replaceAll("&", " & "), 60), LEFT, top - 10);
      context.textAlign = "right";
      context.fillStyle = muted;
      const mean = d3.mean(rows, (row) => d3.mean(row.percent));
      context.fillText(`mean ${percentage(mean ?? null)}`, LEFT + span, top - 10);
      context.fillText("rank", LEFT - 8, top - 10);
      const every = 2 ** Math.max(0, Math.ceil(Math.log2(LABEL_HEIGHT / this.rowHeight)));
      for (let row = 0; row < rows.length; row += every) {
        context.fillText(String(rows[row].rank), LEFT - 8, top + Math.max(5, (row + 0.5) * this.rowHeight));
      }
      const marked =
        markedRank === null
          ? -1
          : rows.findIndex(({ rank, lastRank = rank }) => rank <= markedRank && markedRank <= lastRank);
      if (marked >= 0) {
        context.strokeStyle = mark;
        context.lineWidth = 1.5;
        context.strokeRect(LEFT - 4, top + marked * this.rowHeight - 1, span + 8, this.rowHeight + 2);
      }
    });
  }

  /**
   * A pixel for each cell, and none where nothing was observed.
   *
   * @param {import("./answer.js").Row[]} rows
   */
  #picture(rows) {
    const { binCount } = this.timeline;
    const image = new ImageData(binCount, rows.length);
    const pixels = new DataView(image.data.buffer);
    rows.forEach((row, y) => {
      row.percent.forEach((value, x) => {
        if (value !== null)
          pixels.setUint32(4 * (y * binCount + x), Number(`0x${sequential(value / this.fullPercent).slice(1)}ff`));
      });
    });
    const picture = new OffscreenCanvas(binCount, rows.length);
    picture.getContext("2d")?.putImageData(image, 0, 0);
    return picture;
  }

  /** @param {HTMLCanvasElement} canvas one of its own, which stays in sight while the lanes scroll */
  paintAxis(canvas) {
    const context = freshContext(canvas, this.width, AXIS_HEIGHT);
    context.fillStyle = cssColor("--muted");
    const span = this.width - LEFT - RIGHT;
    const ends = [this.edgeNs(0), this.edgeNs(this.timeline.binCount)];
    const { factor, unit } = fittingUnit(ends[1], "ns");
    const scale = d3.scaleLinear(
      ends.map((ns) => ns * factor),
      [LEFT, LEFT + span],
    );
    const count = Math.max(2, span / TICK_SPACING);
    const digits = scale.tickFormat(count);
    for (const tick of scale.ticks(count)) {
      const label = `${tick === 0 ? number(0) : digits(tick)} ${unit}`;
      context.textAlign = scale(tick) + context.measureText(label).width / 2 > this.width ? "right" : "center";
      context.fillRect(Math.round(scale(tick)), 0, 1, 5);
      context.fillText(label, scale(tick), 15);
    }
  }
}

/**
 * @param {number} index
 * @param {number} count
 */
function within(index, count) {
  return Math.max(0, Math.min(count - 1, index));
}
