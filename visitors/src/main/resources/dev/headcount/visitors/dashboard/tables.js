// One card for each dimension, whose rows filter the chart.

import { exportButton } from './download.js';
import { coverage, figure, nameOf, notes, shown } from './figures.js';
import { countriesNamed, countryName, number } from './format.js';
import { html, nothing, repeat } from './screen.js';
import { choose, chosen, toggleFilter } from './view.js';

const FEW = 8;
const MANY = 100;

/** In the order of their cards. Any other dimension comes after these, under its own name. */
const TITLES = new Map(Object.entries({
  page: 'Pages', channel: 'Channels', campaign: 'Campaigns', country: 'Countries',
  device: 'Devices', browser: 'Browsers', os: 'Systems', host: 'Hosts',
}));

/** The rows that each table showed last, and the question that they answered. */
const lastShown = new Map();

export const inOrder = dimensions =>
  [...new Set([...TITLES.keys(), ...dimensions])].filter(dimension => dimensions.includes(dimension));

/** What to ask for a table. One that has an offset is open, and shows many rows. */
export function question(dimension, view, status) {
  const { [`search.${dimension}`]: search, [`offset.${dimension}`]: offset } = chosen();
  const others = Object.hasOwn(status.rankableBy, dimension) ? status.rankableBy[dimension] : [];
  const where = others.includes(view.filter?.dimension) ? view.where : null;
  // The server knows only the codes. The names are the browser's.
  const also = dimension === 'country' && search ? countriesNamed(search) : null;
  return { ...view.range, dimension, where, count: view.count, search, also, offset, limit: offset ? MANY : FEW };
}

export function table(dimension, reply, view) {
  const name = TITLES.get(dimension) ?? dimension;
  const { [`search.${dimension}`]: search = '', [`offset.${dimension}`]: offset } = chosen();
  const find = ({ target }) =>
    choose({ [`search.${dimension}`]: target.value || null, [`offset.${dimension}`]: offset && 0 }, target);
  return html`<section class="card ranking" data-dimension=${dimension} aria-label=${name}>
    <header>
      <h2>${name}</h2>
      <input type="search" placeholder="Search" aria-label="Search ${name}"
        .value=${search} @input=${find} ?hidden=${reply.answer?.total <= FEW && !search && !reply.parameters.search}>
    </header>
    ${shown(reply, ranking => html`
      ${coverage(ranking, view)}
      <div class="rows ${reply.parameters.offset ? 'open' : ''}">
        <table>
          <thead><tr>
            <th scope="col">${dimension}</th>
            <th scope="col">${nameOf(ranking.count, view)}</th>
            ${view.isDaily ? nothing : html`<th scope="col" title="Of all clients">Hits</th>`}
          </tr></thead>
          <tbody>${rows(reply, view)}</tbody>
        </table>
        <p class="none" ?hidden=${ranking.total > 0}>${reply.parameters.search ? 'Nothing matches' : 'Nothing in this range'}</p>
      </div>
      ${notes(ranking, ranking.values.some(({ value }) => value === '(other)')
        && '(other) holds the rarest values of days that had too many to keep them all apart.')}
      <div class="foot">${pager(reply)}${exportButton(dimension, reply)}</div>`)}
  </section>`;
}

function rows(reply, view) {
  const { dimension, count, values } = reply.answer;
  const most = Math.max(1, ...values.map(entry => entry[count].estimate));
  const isChosen = value => view.filter?.dimension === dimension && view.filter.values.includes(value);
  return repeat(steady(reply), entry => entry.value, entry => html`
    <tr class=${values.includes(entry) ? '' : 'departed'}>
      <th scope="row"><button value=${entry.value} aria-pressed=${isChosen(entry.value)}
        .style=${`--share: ${100 * entry[count].estimate / most}%`} @click=${() => toggleFilter(dimension, entry.value)}
        ><bdi>${breakable(entry.value)}</bdi><small>${countryName(dimension, entry.value)}</small></button></th>
      <td>${figure(entry[count])}</td>
      ${view.isDaily ? nothing : html`<td>${number(entry.hits)}</td>`}
    </tr>`);
}

/** A path wraps best after a slash. */
const breakable = value => value.split(/(?<=.\/)/).map(part => html`${part}<wbr>`);

/** The rows to show. While they are pointed at or selected, their figures change but their places do not. */
function steady({ answer: { dimension, count, values }, parameters }) {
  const asked = JSON.stringify([parameters, count]);
  const last = lastShown.get(dimension);
  const body = document.querySelector(`[data-dimension="${CSS.escape(dimension)}"] tbody`);
  const selection = getSelection();
  const isHeld = last?.asked === asked && body
    && (body.matches(':hover') || (!selection.isCollapsed && selection.containsNode(body, true)));
  // A map keeps the place of a key's first entry, and the value of its last.
  const byValue = new Map([...isHeld ? last.entries : [], ...values].map(entry => [entry.value, entry]));
  const entries = [...byValue.values()].slice(0, parameters.limit);
  lastShown.set(dimension, { asked, entries });
  return entries;
}

function pager({ answer: { dimension, values, total }, parameters }) {
  const offset = Number(parameters.offset ?? 0);
  const end = offset + values.length;
  const link = (text, to, isOff) => html`<button class="link" aria-disabled=${isOff} @click=${({ target }) => {
    if (isOff) return;
    choose({ [`offset.${dimension}`]: to });
    target.closest('.card').querySelector('.rows').scrollTop = 0;
  }}>${text}</button>`;
  const isOpen = parameters.limit === MANY;
  return html`
    <span class="extent" role="status">${offset > 0 && end > offset ? `${number(offset + 1)}–${number(end)}`
      : number(values.length)} of ${number(total)}</span>
    ${isOpen || total > FEW ? link(isOpen ? 'Show fewer' : 'Show more', isOpen ? null : 0, false) : nothing}
    ${isOpen && (total > MANY || offset > 0)
      ? [link('Previous', Math.max(0, offset - MANY), offset === 0), link('Next', end, end >= total)] : nothing}`;
}
