// The parts of the page that are plain figures.

import { badge, byId, date, element, figure, hitCount, number, period } from './format.js';
import { choose, toggleFilter } from './view.js';

/** Each rolling window's name, and its name when it ends with an old log. */
const WINDOWS = {
  today: ['Today', 'Latest day'],
  last24Hours: ['Last 24 hours', 'Latest 24 hours'],
  last7Days: ['Last 7 days', 'Latest 7 days'],
  last30Days: ['Last 30 days', 'Latest 30 days'],
};

const hasBots = count => count.withoutBots && count.withoutBots.estimate !== count.visitors.estimate;

const fact = (name, ...value) => element('div', {}, element('dt', {}, name), element('dd', {}, ...value));

export function showWindows(windows, isOld) {
  byId('windows').replaceChildren(...Object.entries(windows).map(([name, count]) =>
    element('article', { id: name, className: 'card window', title: period(count) },
      element('h2', {}, name === 'today' && isOld ? date(count.from) : WINDOWS[name][isOld ? 1 : 0]),
      element('p', { className: 'figure' }, figure(count.visitors), badge(count.visitors)),
      element('p', { className: 'aside' }, ...aside(count)))));
}

function aside(count) {
  if (count.hits === undefined) return [period(count)];
  const hits = element('span', {}, hitCount(count.hits));
  return hasBots(count) ? [element('span', {}, figure(count.withoutBots), ' without bots'), hits] : [hits];
}

export function showSummary(summary, view) {
  const zone = view.range.zone && view.range.zone !== summary.zone ? `, in ${summary.zone}` : '';
  byId('period').textContent = period(summary) + zone;
  byId('total').replaceChildren(figure(summary.visitors), badge(summary.visitors));
  const added = summary.series.reduce((sum, point) => sum + point.visitors.estimate, 0);
  byId('facts').replaceChildren(...[
    hasBots(summary) && fact('Without bots', figure(summary.withoutBots)),
    summary.hits !== undefined && fact('Hits', number(summary.hits)),
    added > summary.visitors.upper && fact(`If ${view.by}s were added up`, element('s', {}, number(added))),
  ].filter(Boolean));
}

export function showFilter({ dimension, value: values = [] }) {
  const bar = byId('filters');
  const hadFocus = bar.contains(document.activeElement);
  const key = JSON.stringify([dimension, values]);
  if (bar.dataset.key === key) return;
  bar.dataset.key = key;
  bar.hidden = values.length === 0;
  bar.replaceChildren(
    element('span', {}, values.length > 1 ? `Any ${dimension} of` : `Only ${dimension}`),
    ...values.map(value => element('button',
      { className: 'chip', ariaLabel: `Remove ${value}`, onclick: () => toggleFilter(dimension, value) },
      element('bdi', {}, value))),
    element('button', { className: 'link', onclick: () => choose({ dimension: null, value: [] }) }, 'Clear'));
  if (hadFocus) byId('chart').focus();
}

export function showLoyalty(loyalty, hasEarlierData) {
  const total = loyalty.new.estimate + loyalty.returning.estimate;
  const share = 100 * loyalty.returning.estimate / Math.max(total, 1);
  byId('loyalty-period').textContent =
    hasEarlierData ? `Against ${period(loyalty.before)}` : 'Needs a range with visits before it';
  byId('returning-share').textContent = hasEarlierData && total > 0 ? `${Math.round(share)}%` : '–';
  byId('ring-returning').style.strokeDasharray = `${share} ${100 - share}`;
  byId('ring-new').classList.toggle('unfilled', total === 0 || !hasEarlierData);
  const known = estimate => (hasEarlierData ? [figure(estimate), badge(estimate)] : ['–']);
  byId('loyalty').replaceChildren(fact('Returning', ...known(loyalty.returning)), fact('New', ...known(loyalty.new)));
}
