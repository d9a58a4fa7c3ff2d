// What changed between two profiles. The rows come chosen and worded, as for the other reports.
import { el, noteList, placeName } from './dom.js';
import { sortableTable, tableTabs, textColumn } from './table.js';

/** @import { Change, ChangedRow, ChangeTable, Delta, DiffData, EventDiff, SourceDiff, SourceRow } from './data.js' */
/** @import { Child } from './dom.js' */
/** @import { Column } from './table.js' */

/** @param {Change} change */
function colour({ word }) {
	return word === 'grew' || word === 'shrank' ? word : 'faint';
}

/** @param {string} text */
function figure(text, className = '') {
	return el('td', `number ${className}`, text);
}

/** @param {ChangedRow} row */
function changedPlace({ file, line, remark }) {
	return `${placeName(file, line)} ${remark}`.trim();
}

/** @param {string} title @param {string} remark */
function heading(title, remark) {
	return el('h2', '', title, ' ', el('span', 'faint', `(${remark})`));
}

/** @param {string[]} figures @param {string} last */
function titles(figures, last) {
	return el('thead', '', el('tr', '', ...figures.map(title => el('th', 'number', title)), el('th', '', last)));
}

/** @param {ChangedRow} row @param {boolean} isLine @returns {Child[]} */
function describe(row, isLine) {
	if (row.label)
		return [el('span', 'faint', row.label)];
	const place = Object.assign(el('span', 'faint', changedPlace(row)), { title: row.file });
	const was = row.oldText && el('div', 'faint', `was ${row.oldText.trim()}`);
	return isLine ? [place, ' ', row.text?.trim() ?? `in ${row.name}`, was] : [row.name, ' ', place];
}

/** A row, with its calls beneath it. @param {ChangedRow} row @param {boolean} isLine */
function changeGroup(row, isLine) {
	/** @param {Change} change */
	const amounts = change => [figure(change.amount), figure(change.before, 'faint'), figure(change.after, 'faint')];
	return el('tbody', '',
		el('tr', '', figure(row.word, colour(row)), figure(row.share, colour(row)),
			figure(row.margin && `±${row.margin}`, 'faint'), ...amounts(row),
			el('td', 'what', ...describe(row, isLine), row.adjusted && el('div', 'faint', row.adjusted))),
		...row.calls.map(call => el('tr', 'callee', figure(''), figure(''), figure(''), ...amounts(call),
			el('td', 'what', call.name, call.remark && el('span', 'faint', ` (${call.remark})`)))));
}

/** @param {ChangeTable} table @param {string} whole @param {boolean} ofLines */
function changeTable({ title, rows }, whole, ofLines) {
	return rows.length > 0 && el('section', 'changes', heading(title, whole),
		el('table', '', titles(['', 'Change', '', '', 'Before', 'After'], ofLines ? 'Line' : 'Function'),
			...rows.map(row => changeGroup(row, ofLines))));
}

/** @param {SourceRow} row */
function sourceRow(row) {
	return el('tr', row.mark === '+' ? 'added' : row.mark === '-' ? 'removed' : '',
		figure(row.before), figure(row.after), figure(row.share, colour(row)),
		figure(String(row.oldLine ?? ''), 'faint'), figure(String(row.newLine ?? ''), 'faint'),
		el('td', 'what', `${row.mark} ${row.text}`));
}

/** @param {SourceDiff} source @param {string} whole */
function sourceDiff({ name, file, rows }, whole) {
	return el('section', 'changes source-diff', heading(`${name} in ${placeName(file, null)}`, `lines with their calls; ${whole}`),
		el('table', '', titles(['Before', 'After', 'Change', 'Old', 'New'], 'Source'), el('tbody', '', ...rows.map(sourceRow))));
}

/** @param {string} title @param {(row: Delta) => number} value @param {(row: Delta) => string} text @returns {Column<Delta>} */
function figureColumn(title, value, text) {
	return { title, value, cell: row => figure(text(row)) };
}

/** Every row, to sort and search. @param {EventDiff} all */
function allChanges({ ownLines, allLines, allFunctions }) {
	/** @param {Delta[]} rows @param {Column<Delta>[]} more */
	const table = (rows, ...more) => sortableTable([
		{ title: 'Change', value: row => Math.abs(row.change), cell: row => figure(row.share, colour(row)) },
		figureColumn('Verdict', row => ['shrank', 'grew'].indexOf(row.word), row => row.word),
		figureColumn('Before', row => row.old, row => row.before),
		figureColumn('After', row => row.new, row => row.after),
		figureColumn('Total', row => Math.abs(row.totalChange), row => row.withCalls),
		textColumn('Function', row => row.name), textColumn('Where', changedPlace), ...more,
	], rows, row => row.word === 'noise' ? 'noise' : '');
	const text = textColumn('Text', (/** @type {Delta} */ row) => row.text?.trim() ?? '');
	return el('div', 'all-changes', el('h2', '', 'Every change'), tableTabs({
		...ownLines.length ? { Yours: () => table(ownLines, text) } : {},
		Functions: () => table(allFunctions),
		Lines: () => table(allLines, text),
	}));
}

/** @param {DiffData} diff @param {EventDiff} all */
export function diffView(diff, all) {
	return el('div', '',
		el('h1', 'verdict', all.verdict),
		all.caveat && el('p', '', all.caveat),
		...diff.usage.map(line => el('p', 'usage', line)),
		noteList(diff.notes),
		...all.sources.map(source => sourceDiff(source, all.whole)),
		changeTable(all.lines, all.whole, true),
		changeTable(all.functions, all.whole, false),
		el('p', 'faint', all.basis),
		allChanges(all));
}
