// What changed between two profiles.
import { amount, el, noteList, percent, placeName } from './dom.js';
import { sortableTable, tableTabs, textColumn } from './table.js';

/** @import { Delta, DiffData } from './data.js' */
/** @import { Column } from './table.js' */
/** @typedef {DiffData['totals'][number]} DiffTotal */

/** @param {number} change @param {number} whole */
function signedPercent(change, whole) {
	return (change > 0 ? '+' : change < 0 ? '−' : '') + percent(Math.abs(change), whole);
}

/** @param {number} change @param {boolean} noise */
function changeClass(change, noise) {
	return noise ? '' : change > 0 ? 'grew' : 'shrank';
}

/** @param {DiffTotal} all @returns {Column<Delta>[]} */
function changeColumns(all) {
	/** @param {string} title @param {(row: Delta) => number} value @param {(row: Delta) => string} text */
	const figure = (title, value, text) =>
		({ title, value, numeric: true, cell: (/** @type {Delta} */ row) => el('td', 'number', text(row)) });
	return [
		{ title: 'Change', numeric: true, value: row => Math.abs(row.change),
			cell: row => el('td', `number ${changeClass(row.change, row.noise)}`, signedPercent(row.change, all.old)) },
		figure('Verdict', row => row.noise ? 0 : 2 + Math.sign(row.change),
			row => changeClass(row.change, row.noise) || 'noise'),
		figure('Old self', row => row.old, row => amount(row.old, all.unit)),
		figure('New self', row => row.new, row => amount(row.new, all.unit)),
		figure('With calls', row => Math.abs(row.totalChange), row => signedPercent(row.totalChange, all.old)),
		textColumn('Function', row => row.name),
	];
}

/** @param {Delta} row */
function changedPlace({ file, oldLine, newLine, pairing }) {
	const moved = oldLine && newLine && oldLine !== newLine ? ` (was ${oldLine})` : '';
	return `${placeName(file, newLine ?? oldLine)}${moved} ${pairing}`;
}

/** @param {Delta} row */
function changedText({ text, oldText, pairing }) {
	return pairing === 'edited' ? `${text?.trim()}  ← ${oldText?.trim()}` : (text ?? oldText ?? '').trim();
}

/** @param {DiffData} diff @param {DiffTotal} all */
export function diffView(diff, all) {
	/** @param {Delta[]} rows @param {Column<Delta>[]} more */
	const table = (rows, ...more) => sortableTable([...changeColumns(all), textColumn('Where', changedPlace), ...more],
		rows.filter(row => row.event === all.event), row => row.noise ? 'noise' : '');
	return el('div', '',
		el('p', '', el('strong', '', `${all.event}: ${amount(all.old, all.unit)} → ${amount(all.new, all.unit)}, `),
			el('strong', changeClass(all.change, all.noise), signedPercent(all.change, all.old)),
			all.noise && ' (within sampling noise)'),
		el('p', 'faint', all.by === 'share' ? 'Changes are in each side’s share of its own total.'
			: 'Changes are shares of the old total. Comparing periods assumes that both runs did equal work.'),
		noteList(diff.notes),
		tableTabs({ Functions: () => table(diff.functions), Lines: () => table(diff.lines, textColumn('Text', changedText)) }));
}
