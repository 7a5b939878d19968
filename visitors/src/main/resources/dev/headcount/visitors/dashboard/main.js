// Watches the server for new visits and the URL for new choices, and refreshes the page's parts.

import { get, hasToken, Lane, pause, Refusal, rememberToken } from './api.js';
import { showSeries } from './chart.js';
import { showFilter, showLoyalty, showSummary, showWindows } from './figures.js';
import { byId, date, element, firstDay, lastDay } from './format.js';
import { Table } from './tables.js';
import { choose, chosen, latestIfOld, resolve } from './view.js';

const POLL_MILLISECONDS = 500;
const BUCKET_MILLISECONDS = 900_000;
const UNAUTHORIZED = 401;

let status = null;
let statusProblem = null;
let view = null;
let latestDay = null;
let shownVersion = null;
let shownView = null;

const tables = new Set();
const lanes = [];
const addLane = work => lanes[lanes.push(new Lane(work, showProblem)) - 1];

// The windows come first: they tell which day it is in the chosen zone, and so what "7 days" means.
const windowsLane = new Lane(async signal => {
  const at = latestIfOld(status);
  const windows = await get('rolling', { at, zone: chosen().zone }, signal);
  showWindows(windows, at !== null);
  latestDay = firstDay(windows.today);
  showPulse();
  view = resolve(status, windows);
  showControls();
  status.dimensions.filter(dimension => !tables.has(dimension)).forEach(addTable);
  const asked = JSON.stringify(view);
  lanes.forEach(lane => (asked === shownView ? lane.refresh() : lane.restart()));
  shownView = asked;
}, showProblem);

addLane(async signal => {
  const summary = await get('visitors', { ...view.range, ...view.filter, by: view.by }, signal);
  showSummary(summary, view);
  const [lastStart, now, end] = [summary.series.at(-1).start, status.now, summary.to].map(Date.parse);
  showSeries(summary.series, view.by, lastStart <= now && now < end);
  showDate(byId('from'), firstDay(summary));
  showDate(byId('to'), lastDay(summary));
});

addLane(async signal => {
  const loyalty = await get('returning', { ...view.range, ...view.filter }, signal);
  showLoyalty(loyalty, Date.parse(status.from) < Date.parse(loyalty.from));
});

function addTable(dimension) {
  const table = new Table(dimension, () => lane.restart());
  const lane = addLane(async signal => table.show(await get('top', { ...view.range, ...table.parameters }, signal)));
  tables.add(dimension);
}

/** Leaves alone a date that is being typed. */
function showDate(input, day) {
  if (input !== document.activeElement) input.value = day;
}

function showControls() {
  for (const button of byId('presets').children) {
    button.ariaPressed = button.dataset.range === view.preset;
    button.hidden = button.dataset.range === '24h' && status.daily;
  }
  byId('step').value = view.by;
  byId('step').options[0].disabled = !view.hasHours;
  showFilter(view.filter);
}

function showZones() {
  const picker = byId('zone');
  const zone = status.daily ? status.zone : chosen().zone ?? status.zone;
  if (picker.value !== zone) {
    const zones = new Set([status.zone, zone, Intl.DateTimeFormat().resolvedOptions().timeZone, 'UTC',
      ...Intl.supportedValuesOf('timeZone')]);
    picker.replaceChildren(...[...zones].map(value => element('option', { value }, value.replaceAll('_', ' '))));
    picker.value = zone;
  }
  picker.disabled = status.daily;
}

function showProblem() {
  const problem = statusProblem ?? [windowsLane, ...lanes].find(lane => lane.problem)?.problem;
  const isFirstLogin = problem?.status === UNAUTHORIZED && !hasToken();
  const text = problem?.status === UNAUTHORIZED ? 'That is not the token.'
    : problem instanceof Refusal ? `Cannot show this: ${problem.message}.`
    : 'The server does not answer. The figures below may be out of date.';
  byId('problem').hidden = !problem || isFirstLogin;
  // Setting an alert's text again would have it read out again.
  if (byId('problem').textContent !== text) byId('problem').textContent = text;
}

function showPulse() {
  const isLive = !statusProblem && (status.from === null || latestIfOld(status) === null);
  Object.assign(byId('pulse'), {
    hidden: false,
    className: isLive ? 'pulse live' : 'pulse',
    textContent: isLive ? 'Live' : statusProblem ? 'Offline' : `Data up to ${date(latestDay ?? lastDay(status))}`,
  });
}

function showWelcome() {
  byId('empty-store').hidden = status.daily;
  byId('empty-keys').hidden = !status.daily;
  const authorization = hasToken() ? '-H "Authorization: Bearer $HEADCOUNT_TOKEN" ' : '';
  byId('post-example').textContent =
    `curl ${new URL('api/events', location.href)} \\\n  ${authorization}-d '{"visitor":"alice","page":"/"}'`;
  byId('pfadd-example').textContent = `redis-cli PFADD uv:${status.now.slice(0, 10)} alice`;
}

function showScreen(name) {
  for (const screen of ['login', 'empty', 'dashboard']) byId(screen).hidden = screen !== name;
  byId('zone').hidden = name !== 'dashboard';
}

async function poll() {
  try {
    status = await get('status');
    statusProblem = null;
    // The windows move on with each bucket, even if nobody comes.
    const version = `${status.revision} ${Math.floor(Date.parse(status.now) / BUCKET_MILLISECONDS)}`;
    const hasFailed = [windowsLane, ...lanes].some(lane => lane.problem && !(lane.problem.status < 500));
    if (version !== shownVersion || hasFailed) refresh();
    shownVersion = version;
  } catch (problem) {
    statusProblem = problem;
    shownVersion = null;
    if (problem.status === UNAUTHORIZED) showScreen('login');
  }
  if (status) showPulse();
  showProblem();
}

function refresh() {
  showScreen(status.from === null ? 'empty' : 'dashboard');
  if (status.from === null) {
    showWelcome();
  } else {
    showZones();
    windowsLane.refresh();
  }
}

byId('presets').addEventListener('click', ({ target }) => {
  if (target.dataset.range) choose({ range: target.dataset.range, from: null, to: null, by: null });
});
for (const input of [byId('from'), byId('to')]) {
  input.addEventListener('change', () => {
    // One end that passes the other takes it along.
    const [from, to] = [byId('from').value, byId('to').value];
    if (from && to && input.validity.valid) {
      choose({ range: null, ...(from <= to ? { from, to } : { from: input.value, to: input.value }) });
    }
  });
}
byId('step').addEventListener('change', ({ target }) => choose({ by: target.value }));
byId('zone').addEventListener('change', ({ target }) => choose({ zone: target.value }));
byId('login').addEventListener('submit', event => {
  event.preventDefault();
  rememberToken(byId('token').value);
});
addEventListener('popstate', () => {
  if (!status?.from) return;
  showZones();
  windowsLane.restart();
});

async function watch() {
  for (;;) {
    if (status === null || !document.hidden) await poll();
    await pause(POLL_MILLISECONDS);
  }
}

watch();
