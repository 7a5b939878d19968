// Figures, times and elements as the page shows them. Text only ever enters as a text node.

const DAY = 86_400_000;

export const byId = id => document.getElementById(id);

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(child => child !== null));
  return made;
}

export const number = value => value.toLocaleString('en');

export const compact = value => value.toLocaleString('en', { notation: 'compact', maximumFractionDigits: 2 });

export const bounds = estimate =>
  estimate.exact ? 'exact' : `${number(estimate.lower)} to ${number(estimate.upper)}`;

/** An estimate's figure, marked unless it is exact. */
export function figure(estimate) {
  return element('span', { className: 'count', title: bounds(estimate) },
    estimate.exact ? null : element('span', { className: 'about' }, '≈'),
    number(estimate.estimate));
}

/** Says "exact", or how far off the figure may be. */
export function badge(estimate) {
  const { estimate: value, lower, upper } = estimate;
  const margin = 100 * Math.max(upper - value, value - lower) / Math.max(value, 1);
  // A share of next to nothing says little.
  const text = margin < 100 ? `±${margin.toFixed(1)}%` : `up to ${number(upper)}`;
  return element('span', { className: estimate.exact ? 'badge exact' : 'badge', title: bounds(estimate) },
    estimate.exact ? 'exact' : text);
}

/** The server writes times in the chosen zone. Read as UTC, they show that zone's wall clock. */
export const wallClock = time => new Date(`${time.length === 10 ? `${time}T00:00` : time.slice(0, 16)}Z`);

const isoDate = date => date.toISOString().slice(0, 10);

export const addDays = (date, days) => isoDate(new Date(wallClock(date).getTime() + days * DAY));

export const firstDay = span => span.from.slice(0, 10);

export const lastDay = span => isoDate(new Date(wallClock(span.to) - 1));

export const daysIn = span => (wallClock(span.to) - wallClock(span.from)) / DAY;

const formatter = parts => new Intl.DateTimeFormat('en-GB', { timeZone: 'UTC', ...parts });
const DATE = { day: 'numeric', month: 'short' };
const TIME = { hour: '2-digit', minute: '2-digit' };
const YEAR = { year: 'numeric' };

export const date = time => formatter({ ...DATE, ...YEAR }).format(wallClock(time));

/** What a span covers: its days if they are whole, else its times. */
export function period(span) {
  const isWhole = [span.from, span.to].every(time => time.slice(11, 16) === '00:00');
  return isWhole
    ? formatter({ ...DATE, ...YEAR }).formatRange(wallClock(firstDay(span)), wallClock(lastDay(span)))
    : formatter({ ...DATE, ...TIME }).formatRange(wallClock(span.from), wallClock(span.to));
}

/** A period's name on the chart's axis. */
export function tick(start, step) {
  const parts = { hour: start.slice(11, 13) === '00' ? DATE : TIME, month: { month: 'short', ...YEAR }, year: YEAR };
  return formatter(parts[step] ?? DATE).format(wallClock(start));
}

/** A period's full name. */
export function title(start, step) {
  const parts = {
    hour: { weekday: 'short', ...DATE, ...TIME },
    day: { weekday: 'short', ...DATE, ...YEAR },
    week: { ...DATE, ...YEAR },
    month: { month: 'long', ...YEAR },
    year: YEAR,
  };
  return (step === 'week' ? 'Week of ' : '') + formatter(parts[step]).format(wallClock(start));
}

export const hitCount = hits => `${number(hits)} ${hits === 1 ? 'hit' : 'hits'}`;
