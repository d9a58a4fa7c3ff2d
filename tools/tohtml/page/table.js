// A table that sorts by any column and shows its rows a page at a time. The address holds its state.
import { button, el, link } from './dom.js';
import { param, record, viewLink } from './route.js';

/**
 * @typedef {{text: string, href?: (sortedBy: string) => string, title?: string, className?: string, func?: number}} Phrase  A line of a
 *   cell. `func` is the id of the function that its row is about.
 */
/**
 * A column of text gives only its phrases, which are what is shown, searched and sorted.
 * Any other makes its own cells, and sorts by `value` if it has one.
 * @template Row
 * @typedef {{title: string, phrases: (row: Row) => Phrase[]} |
 *   {title: string, cell: (row: Row) => HTMLElement, value?: (row: Row) => number}} Column
 */

const FIRST_ROWS = 12, MORE_ROWS = 30;
/** A name up to this long is not broken across lines. */
const LONGEST_UNBROKEN = 28;

/** Neither case nor the amount of space counts. @param {string} text */
function searchable(text) {
	return text.trim().replace(/\s+/g, ' ').toLowerCase();
}

/** Tells whether a text has what is searched for; null if nothing is. */
export function currentSearch() {
	const query = searchable(param('q'));
	return query ? (/** @type {string} */ text) => searchable(text).includes(query) : null;
}

/** @template Row @param {Column<Row>} column @param {Row} row */
function cellText(column, row) {
	return 'phrases' in column ? column.phrases(row).map(({ text }) => text).join(' ') : '';
}

/** The largest figure comes first, and line 9 before line 10. @template Row @param {Column<Row>} column @param {Row} row */
function sortKey(column, row) {
	return 'cell' in column ? -(column.value?.(row) ?? 0)
		: cellText(column, row).toLowerCase().replace(/\d+/g, digits => digits.padStart(20, '0'));
}

/** @template Row @param {Row[]} rows @param {Column<Row>} column @param {boolean} reversed */
function sortRows(rows, column, reversed) {
	const sign = reversed ? -1 : 1;
	return rows.map(row => ({ row, key: sortKey(column, row) }))
		.sort((a, b) => a.key < b.key ? -sign : a.key > b.key ? sign : 0).map(({ row }) => row);
}

/** @template Row @param {Column<Row>[]} columns @param {Row[]} rows */
function matchingRows(columns, rows) {
	const matches = currentSearch();
	return matches ? rows.filter(row => matches(columns.map(column => cellText(column, row)).join(' '))) : rows;
}

/** @template Row @param {Column<Row>} column @param {Row} row @param {string} sortedBy  A column's title. */
function tableCell(column, row, sortedBy) {
	if ('cell' in column)
		return column.cell(row);
	return el('td', 'words', ...column.phrases(row).map(({ text, href, title = '', className, func }) => {
		const phrase = href ? el('div', className, link(href(sortedBy), text, title)) : Object.assign(el('div', className, text), { title });
		if (text.length <= LONGEST_UNBROKEN && !text.includes(' '))
			phrase.classList.add('unbroken');
		if (func !== undefined)
			phrase.dataset.func = String(func);
		return phrase;
	}));
}

/**
 * At first the order is by the first column. One without any text is left out. `data-matches` counts the rows that the search leaves.
 * @template Row
 * @param {Column<Row>[]} offered @param {Row[]} rows @param {(row: Row) => string} classOf
 * @returns {HTMLElement}
 */
export function sortableTable(offered, rows, classOf = () => '') {
	const columns = offered.filter(column => 'cell' in column || !rows.length || rows.some(row => cellText(column, row)));
	const named = columns.find(column => column.title === param('sort').replace(/^-/, ''));
	const by = named ?? columns[0], reversed = Boolean(named) && param('sort').startsWith('-');
	const sorted = sortRows(matchingRows(columns, rows), by, reversed);
	const body = el('tbody'), more = button('', showMore);
	const box = el('div', '', el('table', '', el('thead', '', el('tr', '', ...columns.map(heading))), body), more);
	box.dataset.matches = String(sorted.length);

	/** @param {number} count */
	function showUpTo(count) {
		for (const row of sorted.slice(body.rows.length, count))
			body.append(el('tr', classOf(row), ...columns.map(column => tableCell(column, row, by.title))));
		more.textContent = `Show more (${sorted.length - body.rows.length} left)`;
		more.hidden = body.rows.length === sorted.length;
	}

	function showMore() {
		const before = body.rows.length;
		showUpTo(before * 2 + MORE_ROWS);
		record({ rows: body.rows.length });
		const first = body.rows[before];
		if (first)
			(first.querySelector('a') ?? Object.assign(first, { tabIndex: -1 })).focus();
	}

	/** @param {Column<Row>} column @param {number} index */
	function heading(column, index) {
		if ('cell' in column && !column.value)
			return el('th', 'number faint', column.title);
		const cell = el('th', 'cell' in column ? 'number' : `by-${column.title.toLowerCase()}`, button('', () => {
			record({ sort: (column === by && !reversed ? '-' : '') + column.title });
			const next = sortableTable(columns, rows, classOf);
			box.replaceWith(next);
			next.querySelectorAll('th')[index].querySelector('button')?.focus();
		}, column.title));
		if (column === by)
			cell.ariaSort = 'cell' in column === reversed ? 'ascending' : 'descending';
		return cell;
	}

	showUpTo(Math.max(FIRST_ROWS, parseInt(param('rows')) || 0));
	if (!sorted.length)
		box.append(el('p', 'faint', rows.length ? 'Nothing in this table matches.' : 'There is nothing to list.'));
	return box;
}

/** @template Row @param {string} title @param {(row: Row) => string} textOf @returns {Column<Row>} */
export function textColumn(title, textOf) {
	return { title, phrases: row => [{ text: textOf(row) }] };
}

/** @param {() => void} onSearch */
function searchField(onSearch) {
	const search = Object.assign(el('input'),
		{ id: 'search', type: 'search', placeholder: 'Search  /', ariaLabel: 'Search', value: param('q') });
	search.oninput = () => {
		record({ q: search.value, rows: '' });
		onSearch();
	};
	search.onkeydown = event => {
		if (event.key === 'Escape') {
			// Chromium would empty the field.
			event.preventDefault();
			search.blur();
		}
	};
	return search;
}

/** @param {HTMLElement} table */
function countMatches(table) {
	return Number((table.querySelector('[data-matches]') ?? table).getAttribute('data-matches'));
}

/** With links to the others that match the search. If it has no match itself, they are shown. @param {Record<string, () => HTMLElement>} tables @param {string} name */
function searchedTable(tables, name) {
	const table = tables[name]();
	const others = Object.keys(tables).filter(other => other !== name && currentSearch())
		.map(title => ({ title, element: tables[title]() })).filter(({ element }) => countMatches(element));
	/** @param {typeof others[0]} other */
	const lead = ({ title, element }) => viewLink({ table: title, rows: '' }, `${countMatches(element)} in ${title}`);
	if (!countMatches(table))
		return [table, ...others.flatMap(other => [el('h2', '', lead(other)), other.element])];
	return others.length ? [table, el('p', 'faint', 'Also found: ', ...others.flatMap((other, i) => [i > 0 && ', ', lead(other)]))] : [table];
}

/**
 * Tabs that pick one of several tables, at first the first, with a search field.
 * @param {Record<string, () => HTMLElement>} tables
 */
export function tableTabs(tables, onSearch = () => {}) {
	const names = Object.keys(tables), name = names.includes(param('table')) ? param('table') : names[0];
	const tabs = names.map(table => Object.assign(viewLink({ table, rows: '' }, table),
		{ id: `table-${table.replaceAll(' ', '-')}`, ariaCurrent: table === name ? 'true' : null }));
	const holder = el('div', '', ...searchedTable(tables, name));
	return el('section', '', el('div', 'bar', Object.assign(el('nav', '', ...tabs), { ariaLabel: 'Tables' }), searchField(() => {
		holder.replaceChildren(...searchedTable(tables, name));
		onSearch();
	})), holder);
}
