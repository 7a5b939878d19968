// Numbers, times and names as text.

const DAY = 86_400_000;
const NO_BREAK = '\u00a0';

export const number = new Intl.NumberFormat('en').format;

export const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumFractionDigits: 2 }).format;

/** Whole percents, unless those would show something as nothing. */
export const percent = new Intl.NumberFormat('en', {
  style: 'percent', maximumFractionDigits: 0, maximumSignificantDigits: 1, roundingPriority: 'morePrecision',
}).format;

export const counted = (count, thing) => `${number(count)} ${thing}${count === 1 ? '' : 's'}`;

export const bounds = (estimate, format = number) =>
  estimate.exact ? 'exact' : `${format(estimate.lower)} ${estimate.upper === null ? 'or more' : `to ${format(estimate.upper)}`}`;

/** The server writes times in the chosen zone. Read as UTC, they show that zone's wall clock. */
export const wallClock = time => new Date(`${time.length === 10 ? `${time}T00:00` : time.slice(0, 16)}Z`);

const isoDate = date => date.toISOString().slice(0, 10);

export const addDays = (date, days) => isoDate(new Date(wallClock(date).getTime() + days * DAY));

export const firstDay = span => span.from.slice(0, 10);

export const lastDay = span => isoDate(new Date(wallClock(span.to) - 1));

export const daysIn = span => (wallClock(span.to) - wallClock(span.from)) / DAY;

const isMidnight = time => time.slice(11, 16) === '00:00';

const formatter = (...parts) => new Intl.DateTimeFormat('en-GB', Object.assign({ timeZone: 'UTC' }, ...parts));
const WEEKDAY = { weekday: 'short' };
const DATE = { day: 'numeric', month: 'short' };
const TIME = { hour: '2-digit', minute: '2-digit' };
const YEAR = { year: 'numeric' };

const DAYS = formatter(DATE, YEAR);
const MOMENTS = formatter(DATE, TIME);
const MOMENTS_WITH_YEAR = formatter(DATE, YEAR, TIME);
const TICKS = {
  hour: formatter(TIME),
  day: formatter(DATE),
  week: DAYS,
  month: formatter({ month: 'short' }, YEAR),
  year: formatter(YEAR),
};
const TITLES = {
  ...TICKS,
  hour: formatter(WEEKDAY, DATE, TIME),
  day: formatter(WEEKDAY, DATE, YEAR),
  month: formatter({ month: 'long' }, YEAR),
};

export const date = time => DAYS.format(wallClock(time));

export const days = span => DAYS.formatRange(wallClock(firstDay(span)), wallClock(lastDay(span)));

/** What a span covers: its days if they are whole, else its times. */
export function period(span) {
  if (isMidnight(span.from) && isMidnight(span.to)) return days(span);
  const moments = daysIn(span) > 100 ? MOMENTS_WITH_YEAR : MOMENTS;
  return [span.from, span.to].map(time => moments.format(wallClock(time)).replaceAll(' ', NO_BREAK)).join(' – ');
}

/** A period's name on the chart's axis. */
export const tick = (start, step) => TICKS[step].format(wallClock(start));

/** A period's full name. */
export const title = (start, step) => (step === 'week' ? 'Week of ' : '') + TITLES[step].format(wallClock(start));

const COUNTRIES = new Intl.DisplayNames('en', { type: 'region', fallback: 'none' });

/** The name of a country's code, and nothing for any other value. */
export const countryName = (dimension, value) =>
  dimension === 'country' && /^[A-Z]{2}$/.test(value) ? COUNTRIES.of(value) : undefined;

const LETTERS = [...'ABCDEFGHIJKLMNOPQRSTUVWXYZ'];
const folded = text => text.normalize('NFD').replace(/\p{Mark}/gu, '').toLowerCase();

/** The codes of the countries whose names contain a text, whatever its letter case and accents. */
export const countriesNamed = text => LETTERS.flatMap(first => LETTERS.map(second => first + second))
  .filter(code => folded(COUNTRIES.of(code) ?? '').includes(folded(text)));
