// One card for each dimension, whose rows filter the chart.

import { byId, element, figure, number, period } from './format.js';
import { chosen, toggleFilter } from './view.js';

const FEW = 8;
const MANY = 100;
const TITLES = new Map([['page', 'Pages'], ['channel', 'Channels']]);

export class Table {
  #dimension;
  #limit = FEW;
  #period = element('p', { className: 'period' });
  #rows = element('tbody');
  #more;

  constructor(dimension, onResize) {
    this.#dimension = dimension;
    this.#more = element('button', { className: 'link', hidden: true });
    this.#more.onclick = () => {
      this.#limit = this.#limit === FEW ? MANY : FEW;
      onResize();
    };
    const headings = [dimension, 'Visitors', 'Hits'].map(name => element('th', { scope: 'col' }, name));
    const card = element('section', { className: 'card ranking' },
      element('h2', {}, TITLES.get(dimension) ?? dimension),
      this.#period,
      element('table', {}, element('thead', {}, element('tr', {}, ...headings)), this.#rows),
      this.#more);
    card.dataset.dimension = dimension;
    byId('tables')[dimension === 'page' ? 'prepend' : 'append'](card);
  }

  /** One more than is shown, which tells whether there are more. */
  get parameters() {
    return { dimension: this.#dimension, limit: this.#limit + 1 };
  }

  show(ranking) {
    const { zone } = chosen();
    this.#period.textContent = period(ranking) + (zone && zone !== ranking.zone ? `, in ${ranking.zone}` : '');
    const focused = this.#rows.contains(document.activeElement) ? document.activeElement.value : null;
    const most = ranking.values[0]?.visitors.estimate;
    const rows = ranking.values.slice(0, this.#limit).map(entry => this.#row(entry, most));
    const none = element('tr', {}, element('td', { className: 'none', colSpan: 3 }, 'Nothing in this range'));
    this.#rows.replaceChildren(...(rows.length > 0 ? rows : [none]));
    [...this.#rows.querySelectorAll('button')].find(button => button.value === focused)?.focus({ preventScroll: true });
    this.#more.hidden = ranking.values.length <= FEW;
    this.#more.textContent = this.#limit === FEW ? 'Show more' : 'Show fewer';
  }

  #row({ value, visitors, hits }, most) {
    const view = chosen();
    const button = element('button', {
      value,
      title: value,
      ariaPressed: view.dimension === this.#dimension && view.value.includes(value),
      onclick: () => toggleFilter(this.#dimension, value),
    }, element('bdi', {}, value));
    button.style.setProperty('--share', `${100 * visitors.estimate / most}%`);
    return element('tr', {},
      element('th', { scope: 'row' }, button),
      element('td', {}, figure(visitors)),
      element('td', {}, number(hits)));
  }
}
