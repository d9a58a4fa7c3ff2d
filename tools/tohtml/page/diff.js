// What changed between two profiles. The views come chosen and worded, as for the other reports.
import { el, link, noteList } from './dom.js';
import { sortableTable, tableTabs } from './table.js';

/** @import { Cell, DiffData, EventDiff, View, ViewRow } from './data.js' */
/** @import { Column } from './table.js' */

/** The class for each `enum tone`. */
const TONES = ['', 'faint', '', '', 'grew', 'shrank'];
/** These need no title beside the change that they belong to. */
const UNTITLED = ['verdict', 'margin', 'amount'];
/** Beside a total, these must say that they leave calls out. @type {Record<string, string>} */
const SELF_TITLES = { change: 'Self', verdict: 'Self verdict' };
/** Of the old total. */
const NOTABLE_PERCENT = 1;
/** @type {Cell} */
const BLANK = ['', 0, 0];

/** @param {string} text */
function capitalized(text) {
	return text[0].toUpperCase() + text.slice(1);
}

/** @param {Cell} cell @param {string} title */
function figure([text, tone], title) {
	return el('td', `number ${TONES[tone]}`, text && title === 'margin' ? `±${text}` : text);
}

/** The columns in which some row has something. @param {View} view */
function usedColumns({ columns, rows }) {
	return columns.map((column, index) => ({ ...column, of: (/** @type {ViewRow} */ row) => row.cells[index] ?? BLANK }))
		.filter(({ of }) => rows.some(row => of(row)[0]));
}

/**
 * Each entry is a group with the rows that explain it. All text shares the last column.
 * @param {View} view @param {(row: ViewRow) => string} hrefOf  Where the row's first text leads, if anywhere.
 */
export function viewSection(view, hrefOf = () => '') {
	const columns = usedColumns(view), figures = columns.filter(column => column.isFigure), texts = columns.filter(column => !column.isFigure);
	const table = el('table', '', el('thead', '', el('tr', '',
		...figures.map(({ title }) => el('th', 'number', UNTITLED.includes(title) ? '' : capitalized(title))),
		el('th', '', capitalized(texts[0]?.title ?? 'line')))));
	const isSource = texts.length === 1 && texts[0].title === 'source';
	for (const row of view.rows) {
		const href = hrefOf(row);
		const parts = [...texts.map(({ of }) => of(row)), /** @type {Cell} */ ([row.words, row.isEntry, 0])].filter(([text]) => text)
			.flatMap(([text, tone], index) => [index > 0 && ' ', href && !index ? link(href, text) : el('span', isSource ? '' : TONES[tone], text)]);
		const kind = !row.isEntry ? 'callee' : isSource ? { '+': 'added', '-': 'removed' }[texts[0].of(row)[0][0]] ?? '' : '';
		if (!table.tBodies.length || row.isEntry && !isSource)
			table.createTBody();
		table.lastElementChild?.append(el('tr', kind, ...figures.map(({ of, title }) => figure(of(row), title)),
			Object.assign(el('td', 'what', ...parts), { title: row.file ?? '' })));
	}
	return el('section', isSource ? 'changes source-diff' : 'changes',
		el('h2', '', view.title, ' ', view.remark && el('span', 'faint', `(${view.remark})`)), table);
}

/**
 * What a row says if its calls changed it notably, though its self cost is within noise; or else nothing.
 * @param {View} view @returns {(row: ViewRow) => string}
 */
function changeInCalls({ columns }) {
	const [verdict, self, margin, total] = ['verdict', 'change', 'margin', 'total'].map(name => columns.findIndex(({ title }) => title === name));
	return ({ cells }) => {
		const [text, , share] = cells[total] ?? BLANK, inCalls = Math.abs(share - (cells[self] ?? BLANK)[2]);
		return text && cells[verdict]?.[0] === 'noise' && Math.min(Math.abs(share), inCalls) >= Math.max(NOTABLE_PERCENT, cells[margin]?.[2] ?? 0)
			? `changed by ${text} with its calls` : '';
	};
}

/** Its entries, to sort and search; at first by the size of the change. @param {View} view */
function sortableView(view) {
	const used = usedColumns(view), order = ['change', 'verdict', 'before', 'after', 'total', 'function', 'line', 'where', 'source'];
	const shown = order.flatMap(name => used.filter(({ title }) => title === name)), inCalls = changeInCalls(view);
	const hasTotal = shown.some(({ title }) => title === 'total'), firstText = shown.find(({ isFigure }) => !isFigure)?.title;
	/** @type {Column<ViewRow>[]} */
	const columns = shown.map(({ title, isFigure, of }) => isFigure
		? { title: (hasTotal && SELF_TITLES[title]) || capitalized(title),
			value: row => title === 'verdict' ? of(row)[1] : Math.abs(of(row)[2]), cell: row => figure(of(row), title) }
		: { title: capitalized(title), phrases: row => [{ text: of(row)[0] || (title === 'line' ? row.words : '') },
			...title === firstText && inCalls(row) ? [{ text: inCalls(row), className: 'note' }] : []] });
	if (!columns.length)
		return el('p', 'faint', 'There is nothing to list.');
	return el('div', '', sortableTable(columns, view.rows.filter(row => row.isEntry), row => used[0].of(row)[0] === 'noise' && !inCalls(row) ? 'noise' : ''),
		hasTotal && el('p', 'faint', 'The verdict, before and after are of self cost. Total is the change with calls, as measured; it is not tested for noise.'));
}

/** @param {EventDiff} all */
function allChanges({ every: [own, functions, lines] }) {
	return el('div', 'all-changes', el('h2', '', 'Every change'), tableTabs({
		...own.rows.length ? { Yours: () => sortableView(own) } : {},
		Functions: () => sortableView(functions),
		Lines: () => sortableView(lines),
	}));
}

/** @param {DiffData} diff @param {EventDiff} all */
export function diffView(diff, all) {
	return el('div', '',
		el('h1', 'verdict', all.verdict),
		all.caveat && el('p', '', all.caveat),
		...diff.usage.map(line => el('p', 'usage', line)),
		noteList(diff.notes),
		...all.views.filter(view => view.rows.length).map(view => viewSection(view)),
		el('p', 'faint', all.basis),
		allChanges(all));
}
