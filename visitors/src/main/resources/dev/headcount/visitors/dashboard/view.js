// What the reader has chosen to see. The URL is its only home, so that it can be shared.

import { queryString } from './api.js';
import { addDays, daysIn, firstDay, lastDay } from './format.js';

const DAYS_OF = { '7d': 7, '30d': 30, '90d': 90, '12m': 365 };
const DAY = 86_400_000;

export function chosen() {
  const url = new URLSearchParams(location.search);
  const single = ['range', 'from', 'to', 'by', 'zone', 'dimension'].map(name => [name, url.get(name) || null]);
  return { ...Object.fromEntries(single), value: url.getAll('value') };
}

export function choose(changes) {
  history.pushState(null, '', `?${queryString({ ...chosen(), ...changes })}`);
  dispatchEvent(new PopStateEvent('popstate'));
}

/** Adds a value to the filter, or takes it out. A filter has one dimension. */
export function toggleFilter(dimension, value) {
  const view = chosen();
  const former = view.dimension === dimension ? view.value : [];
  const values = former.includes(value) ? former.filter(one => one !== value) : [...former, value];
  choose({ dimension: values.length > 0 ? dimension : null, value: values });
}

/** The last moment with data if none lies near the present, and else null. */
export function latestIfOld(status) {
  const now = Date.parse(status.now);
  const isOld = Date.parse(status.to) < now - DAY || Date.parse(status.from) > now + DAY;
  return isOld ? new Date(Date.parse(status.to) - 1000).toISOString() : null;
}

/** The chosen range, filter and step as the API takes them, and what the controls should show. */
export function resolve(status, windows) {
  const view = chosen();
  const isFiltered = view.dimension !== null && view.value.length > 0;
  const hasHours = !isFiltered && !status.daily;
  const preset = view.from || view.to ? null : view.range ?? defaultPreset(status);
  const range = preset ? rangeOf(preset, windows, status) : { from: view.from, to: view.to };
  const days = daysIn(preset === 'all' ? status : { from: range.from ?? status.from, to: range.to ?? status.to });
  const by = view.by ?? stepFor(days);
  return {
    preset,
    hasHours,
    range: { ...range, zone: view.zone },
    filter: isFiltered ? { dimension: view.dimension, value: view.value } : {},
    by: by === 'hour' && !hasHours ? 'day' : by,
  };
}

function defaultPreset(status) {
  const days = daysIn(status);
  return days > 30 ? '30d' : days > 1 || status.daily ? 'all' : '24h';
}

function rangeOf(preset, windows, status) {
  if (preset === '24h') {
    const { from, to } = windows.last24Hours ?? windows.today;
    return { from, to };
  }
  const today = firstDay(windows.today);
  if (Object.hasOwn(DAYS_OF, preset)) return { from: addDays(today, 1 - DAYS_OF[preset]), to: today };
  // An open end would reach out to any visit that a wrong clock has put years ahead.
  return { from: null, to: latestIfOld(status) || today > lastDay(status) ? today : lastDay(status) };
}

function stepFor(days) {
  return days <= 2 ? 'hour' : days <= 120 ? 'day' : days <= 740 ? 'week' : 'month';
}
