// The series with its error band, over that of the period before. Periods are placed by number, so
// that the browser's zone has no say.

import { figure } from './figures.js';
import { bounds, compact, counted, period, tick, title } from './format.js';
import { html, nothing, redraw } from './screen.js';

const LABEL_WIDTH = 92;
const MOST_DOTS = 45;
const STRIDES = { hour: [1, 2, 3, 6, 12, 24], day: [1, 2, 3, 7], month: [1, 2, 3, 6, 12] };

const canvas = Object.assign(document.createElement('div'), { className: 'canvas' });
const style = name => getComputedStyle(document.body).getPropertyValue(name).trim();

let plot = null;
let drawn = { points: [] };
let selected = null;

/** Whether all of a period was counted. The line to any other is dotted, since its fall is none. */
const isWhole = point => point.stored === 'all' && !point.covered;

const isStored = point => point.stored !== 'none';

export function chart(summary, count, step, name) {
  // A new store's few periods would otherwise be dots at the edge of an empty chart.
  const first = Math.max(0, summary.series.findIndex(isStored));
  const points = summary.series.slice(first, summary.series.findLastIndex(isStored) === first ? first + 1 : undefined);
  const earlier = points.map((point, index) => summary.before.series?.[first + index])
    .map(point => (point?.stored === 'all' && point[count] ? point : null));
  if (summary !== drawn.summary || count !== drawn.count) draw({ summary, points, earlier, count, step });
  return html`
    <div id="chart" class="chart" tabindex="0" role="group" aria-label="Chart. The arrow keys step through its periods."
        @keydown=${move} @blur=${() => plot.setCursor({ left: -10, top: -10 })}>
      ${canvas}
      <div id="readout" role="status">${points[selected] ? readout(selected, name) : nothing}</div>
    </div>
    <ul class="legend">
      <li class="line">${name}</li>
      <li class="band" ?hidden=${isSingle() || points.every(point => point[count].exact)}>95% bounds</li>
      <li class="earlier" ?hidden=${earlier.every(point => point === null)}>Period before</li>
      <li class="dots" ?hidden=${points.filter(isStored).every(isWhole)}>Incomplete ${step}</li>
    </ul>`;
}

function draw(next) {
  drawn = next;
  const { points, earlier, count } = drawn;
  const line = (isShown, field) => points.map(point => (isShown(point) ? point[count][field] : null));
  const data = [
    points.map((point, index) => index),
    line(isStored, 'upper'),
    line(isStored, 'lower'),
    earlier.map(point => point?.[count].estimate ?? null),
    line(isStored, 'estimate'),
    line(isWhole, 'estimate'),
  ];
  plot ??= new uPlot(options(), data, canvas);
  plot.setData(data);
}

const size = () => ({ width: canvas.clientWidth, height: canvas.clientHeight });

function options() {
  const edge = { stroke: 'transparent', points: { show: false } };
  const axis = { stroke: () => style('--muted'), font: `12px ${style('font-family')}`, ticks: { show: false } };
  const accent = () => style('--accent');
  const faint = () => style('--earlier');
  return {
    ...size(),
    padding: [12, 36, 0, 0],
    legend: { show: false },
    cursor: { y: false, drag: { x: false }, points: { size: (self, series) => (series === 4 ? 10 : 0), fill: accent } },
    scales: {
      x: { time: false, range: (self, first, last) => (isSingle() ? [-1, 1] : [first, last]) },
      y: { range: (self, least, most) => [0, Math.max(4, most * 1.08)] },
    },
    axes: [
      { ...axis, size: 34, gap: 9, grid: { show: false }, splits: labelled, values: (self, splits) => splits.map(label) },
      { ...axis, size: 48, space: 48, grid: { stroke: () => style('--rule'), width: 1 },
        filter: (self, splits) => splits.map(value => (Number.isInteger(value) ? value : null)),
        values: (self, splits) => splits.map(value => (value === null ? '' : compact(value))) },
    ],
    series: [
      {},
      edge,
      edge,
      { stroke: faint, width: 1.5, paths: shape(-1), fill: () => (isSingle() ? style('--well') : null),
        points: dots(index => isAlone(drawn.earlier, index), faint) },
      { stroke: accent, width: 1.75, paths: shape(1), dash: [2, 4].map(length => length * devicePixelRatio), fill: wash,
        points: { ...dots(index => !isWhole(drawn.points[index]), () => style('--card')), size: 8, width: 1.5 } },
      { stroke: accent, width: 1.75, paths: shape(1), points: dots(() => drawn.points.length <= MOST_DOTS, accent) },
    ],
    bands: [{ series: [1, 2], fill: () => style('--band') }],
    hooks: { setCursor: [self => select(self.cursor.idx)] },
  };
}

const isSingle = () => drawn.points.length === 1;

const isAlone = (points, index) => !points[index - 1] && !points[index + 1];

/** A line, or for a single period a bar, beside that of the period before if there is one. */
const shape = side => (...parameters) => (isSingle()
  ? uPlot.paths.bars({ size: [0.3, 120], align: drawn.earlier[0] ? side : 0 })
  : uPlot.paths.linear())(...parameters);

const dots = (hasDot, fill) => ({
  show: false,
  size: 5,
  fill,
  filter: (self, series) => self.data[0].filter(index => !isSingle() && self.data[series][index] !== null && hasDot(index)),
});

function wash({ ctx, bbox }) {
  const gradient = ctx.createLinearGradient(0, bbox.top, 0, bbox.top + bbox.height);
  gradient.addColorStop(0, style(isSingle() ? '--band' : '--wash'));
  gradient.addColorStop(1, style(isSingle() ? '--band' : '--clear'));
  return gradient;
}

/** The periods that get a label: as many as fit, at round distances. Hours go by the clock, which may jump. */
function labelled() {
  const { points, step } = drawn;
  const needed = Math.ceil(points.length * LABEL_WIDTH / Math.max(canvas.clientWidth - 48, LABEL_WIDTH));
  const strides = STRIDES[step] ?? [1];
  const stride = strides.find(length => length >= needed) ?? strides.at(-1) * Math.ceil(needed / strides.at(-1));
  const indexes = points.map((point, index) => index);
  if (step !== 'hour' || isSingle()) return indexes.filter(index => index % stride === 0);
  return stride < 24
    ? indexes.filter(index => startsDay(index) || points[index].start.slice(11, 13) % stride === 0)
    : indexes.filter(startsDay).filter((index, day) => day % (stride / 24) === 0);
}

/** Where clocks change at midnight, a day starts at one. */
function startsDay(index) {
  const [before, start] = [index - 1, index].map(at => drawn.points[at]?.start);
  return before ? before.slice(0, 10) !== start.slice(0, 10) : start.slice(11, 13) === '00';
}

const label = index => tick(drawn.points[index].start, drawn.step === 'hour' && startsDay(index) ? 'day' : drawn.step);

function select(index) {
  if (index !== selected) redraw();
  selected = index;
}

function readout(index, name) {
  const { count, step } = drawn;
  const [point, earlier] = [drawn.points[index], drawn.earlier[index]];
  const x = plot.over.offsetLeft + plot.valToPos(index, 'x');
  const hits = point.hits === undefined ? '' : ` · ${counted(point.hits, 'hit')}`;
  return html`<div class="readout" .style=${`--x: ${x}px; --side: ${x > canvas.clientWidth / 2 ? 1 : 0}`}>
    <p>${title(point.start, step)}</p>
    ${isStored(point) ? html`
      <strong>${name}: ${figure(point[count])}</strong>
      <p>${bounds(point[count])}${hits}</p>
      ${isWhole(point) ? nothing : html`<p class="cut">${incomplete(point)}</p>`}` : html`<strong>Nothing stored</strong>`}
    ${earlier ? html`<p class="before">Before: ${figure(earlier[count])} ·
      ${earlier.covered ? period(earlier.covered) : title(earlier.start, step)}</p>` : nothing}
  </div>`;
}

const incomplete = point => (point.covered ? `Only ${period(point.covered)}` : 'Not over yet, or only partly stored');

function move(event) {
  const last = drawn.points.length - 1;
  const index = { ArrowLeft: (selected ?? last + 1) - 1, ArrowRight: (selected ?? -1) + 1, Home: 0, End: last }[event.key];
  if (index === undefined || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  plot.setCursor({ left: plot.valToPos(Math.max(0, Math.min(index, last)), 'x'), top: 0 });
}

new ResizeObserver(() => canvas.clientWidth > 0 && plot.setSize(size())).observe(canvas);
matchMedia('(prefers-color-scheme: dark)').addEventListener('change', () => plot?.redraw(true, true));
