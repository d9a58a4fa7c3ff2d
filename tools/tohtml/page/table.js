// A table that sorts by any column and shows its rows a page at a time.
import { button, el } from './dom.js';
import { param, record, viewLink } from './route.js';

/**
 * @template Row
 * @typedef {{title: string, value: (row: Row) => number | string, cell: (row: Row) => HTMLElement,
 *   numeric?: boolean}} Column
 */

const TABLE_PAGE = 30;

/** @template Row @param {Row[]} rows @param {Column<Row> | undefined} column @param {boolean} reversed */
function sortRows(rows, column, reversed) {
	if (!column)
		return rows;
	const sign = Boolean(column.numeric) === reversed ? 1 : -1;
	return rows.map(row => ({ row, key: column.value(row) }))
		.sort((a, b) => a.key < b.key ? -sign : a.key > b.key ? sign : 0).map(({ row }) => row);
}

/** @template Row @param {Column<Row>[]} columns @param {Row[]} rows */
function matchingRows(columns, rows) {
	const query = param('q').toLowerCase(), texts = columns.filter(column => !column.numeric);
	return query ? rows.filter(row => texts.some(column => String(column.value(row)).toLowerCase().includes(query))) : rows;
}

/**
 * The address gives the search and the order; at first that is by the first column.
 * @template Row
 * @param {Column<Row>[]} columns @param {Row[]} rows @param {(row: Row) => string} classOf
 * @returns {HTMLElement}
 */
export function sortableTable(columns, rows, classOf = () => '') {
	const reversed = param('sort').startsWith('-');
	const by = columns.find(column => column.title === param('sort').replace(/^-/, '')) ?? columns[0];
	const sorted = sortRows(matchingRows(columns, rows), by, reversed);
	const body = el('tbody'), more = button('', showMore);
	const box = el('div', '', el('table', '', el('thead', '', el('tr', '', ...columns.map(heading))), body), more);

	function showMore() {
		for (const row of sorted.slice(body.rows.length, body.rows.length * 2 + TABLE_PAGE))
			body.append(el('tr', classOf(row), ...columns.map(column => column.cell(row))));
		more.textContent = `Show more (${sorted.length - body.rows.length} left)`;
		more.hidden = body.rows.length === sorted.length;
	}

	/** @param {Column<Row>} column @param {number} index */
	function heading(column, index) {
		const cell = el('th', column.numeric ? 'number' : '', button('', () => {
			record({ sort: (column === by && !reversed ? '-' : '') + column.title });
			const next = sortableTable(columns, rows, classOf);
			box.replaceWith(next);
			next.querySelectorAll('button')[index].focus();
		}, column.title));
		if (column === by)
			cell.ariaSort = Boolean(column.numeric) === reversed ? 'ascending' : 'descending';
		return cell;
	}

	showMore();
	if (!sorted.length)
		box.append(el('p', 'faint', 'Nothing matches.'));
	return box;
}

/** @template Row @param {string} title @param {(row: Row) => string} value @returns {Column<Row>} */
export function textColumn(title, value, shown = value) {
	return { title, value, cell: row => Object.assign(el('td', '', shown(row)), { title: value(row) }) };
}

/**
 * Tabs that pick one of several tables, with a search field.
 * @param {Record<string, () => HTMLElement>} tables
 */
export function tableTabs(tables, onSearch = () => {}, first = Object.keys(tables)[0]) {
	const names = Object.keys(tables), name = names.includes(param('table')) ? param('table') : first;
	const tabs = names.map(table => viewLink({ table }, table)), holder = el('div', '', tables[name]());
	tabs[names.indexOf(name)].ariaCurrent = 'true';
	const search = Object.assign(el('input'),
		{ id: 'search', type: 'search', placeholder: 'Search  /', ariaLabel: 'Search', value: param('q') });
	search.oninput = () => {
		record({ q: search.value });
		holder.replaceChildren(tables[name]());
		onSearch();
	};
	return el('section', '', el('div', 'bar', el('nav', '', ...tabs), search), holder);
}
