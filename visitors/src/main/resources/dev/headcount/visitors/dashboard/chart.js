// The series with its error band. Periods are placed by number, so that the browser's zone has no say.

import { bounds, byId, compact, element, figure, hitCount, tick, title } from './format.js';

const LABEL_WIDTH = 84;
const MOST_DOTS = 45;
const STRIDES = { hour: [1, 2, 3, 6, 12, 24], day: [1, 2, 3, 7], month: [1, 2, 3, 6, 12] };

const box = byId('chart');
const readout = byId('readout');
const style = name => getComputedStyle(box).getPropertyValue(name).trim();

let plot = null;
let points = [];
let step = 'day';
let selected = null;

/** The line to a period that is still under way is dotted, since its fall is none. */
export function showSeries(series, by, isUnderWay) {
  points = series;
  step = by;
  const hasBots = points.some(point => point.withoutBots && point.withoutBots.estimate !== point.visitors.estimate);
  byId('legend-people').hidden = !hasBots;
  const finished = points.length - (isUnderWay && points.length > 1 ? 1 : 0);
  const data = [
    points.map((point, index) => index),
    points.map((point, index) => (index < finished ? point.visitors.upper : null)),
    points.map((point, index) => (index < finished ? point.visitors.lower : null)),
    points.map((point, index) => (hasBots && index < finished ? point.withoutBots.estimate : null)),
    points.map((point, index) => (index < finished ? point.visitors.estimate : null)),
    points.map((point, index) => (isUnderWay && index >= finished - 1 ? point.visitors.estimate : null)),
  ];
  plot ??= new uPlot(options(), data, box);
  plot.setData(data);
  showReadout(selected);
}

const size = () => ({ width: box.clientWidth, height: box.clientHeight });

function options() {
  const edge = { stroke: 'transparent', points: { show: false } };
  const axis = { stroke: () => style('--muted'), font: `12px ${style('font-family')}`, ticks: { show: false } };
  return {
    ...size(),
    padding: [12, 24, 0, 0],
    legend: { show: false },
    cursor: { y: false, drag: { x: false }, points: { size: (self, series) => (series >= 4 ? 10 : 0) } },
    scales: {
      x: { time: false, range: (self, first, last) => (last > first ? [first, last] : [-1, 1]) },
      y: { range: (self, least, most) => [0, Math.max(4, most * 1.08)] },
    },
    axes: [
      { ...axis, size: 34, gap: 9, grid: { show: false }, splits: labelled,
        values: (self, splits) => splits.map(index => tick(points[index].start, step)) },
      { ...axis, size: 48, space: 48, grid: { stroke: () => style('--rule'), width: 1 },
        filter: (self, splits) => splits.map(value => (Number.isInteger(value) ? value : null)),
        values: (self, splits) => splits.map(value => (value === null ? '' : compact(value))) },
    ],
    series: [
      {},
      edge,
      edge,
      { stroke: () => style('--second'), width: 1.5, dash: dashes(4, 4), points: { show: false } },
      line(),
      { ...line(), dash: dashes(2, 4) },
    ],
    bands: [{ series: [1, 2], fill: () => style('--band') }],
    hooks: { setCursor: [self => showReadout(self.cursor.idx)] },
  };
}

const dashes = (...lengths) => lengths.map(length => length * devicePixelRatio);

const line = () => ({
  stroke: () => style('--accent'),
  width: 1.75,
  fill: wash,
  points: { show: () => points.length <= MOST_DOTS, size: 5, fill: () => style('--accent') },
});

function wash({ ctx, bbox }) {
  const gradient = ctx.createLinearGradient(0, bbox.top, 0, bbox.top + bbox.height);
  gradient.addColorStop(0, style('--wash'));
  gradient.addColorStop(1, style('--clear'));
  return gradient;
}

/** The periods that get a label: as many as fit, at round distances, and hours from midnight. */
function labelled() {
  const needed = Math.ceil(points.length * LABEL_WIDTH / Math.max(box.clientWidth - 48, LABEL_WIDTH));
  const strides = STRIDES[step] ?? [1];
  const stride = strides.find(length => length >= needed) ?? strides.at(-1) * Math.ceil(needed / strides.at(-1));
  const first = Math.max(0, points.findIndex(point => point.start.slice(11, 13) === '00'));
  return points.map((point, index) => index).filter(index => (index - first) % stride === 0);
}

function showReadout(index) {
  const point = points[index];
  selected = point ? index : null;
  readout.hidden = !point;
  if (!point) return;
  readout.replaceChildren(
    element('p', {}, title(point.start, step)),
    element('strong', {}, figure(point.visitors), point.visitors.estimate === 1 ? ' visitor' : ' visitors'),
    element('p', {}, bounds(point.visitors), point.hits === undefined ? null : ` · ${hitCount(point.hits)}`));
  const x = plot.over.offsetLeft + plot.valToPos(index, 'x');
  const left = x > box.clientWidth / 2 ? x - readout.offsetWidth - 12 : x + 12;
  readout.style.left = `${Math.max(0, Math.min(left, box.clientWidth - readout.offsetWidth))}px`;
}

box.addEventListener('keydown', event => {
  const last = points.length - 1;
  const index = { ArrowLeft: (selected ?? last + 1) - 1, ArrowRight: (selected ?? -1) + 1, Home: 0, End: last }[event.key];
  if (index === undefined || !plot) return;
  event.preventDefault();
  plot.setCursor({ left: plot.valToPos(Math.max(0, Math.min(index, last)), 'x'), top: 0 });
});
box.addEventListener('blur', () => plot?.setCursor({ left: -10, top: -10 }));
new ResizeObserver(() => box.clientWidth > 0 && plot?.setSize(size())).observe(box);
matchMedia('(prefers-color-scheme: dark)').addEventListener('change', () => plot?.redraw(true, true));
