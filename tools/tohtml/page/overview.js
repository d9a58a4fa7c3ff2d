// The first view: the totals, the flame graph, and what costs most.
import { tally } from './costs.js';
import { once, remembering, unpack } from './data.js';
import { amount, baseName, costCell, el, link, noteList, percent, placeName } from './dom.js';
import { flameSection, markFound } from './flame.js';
import { hrefWith, pathHref } from './route.js';
import { sortableTable, tableTabs, textColumn } from './table.js';

/** @import { Frame, Func, Line, SourceFile } from './model.js' */
/** @import { Scene } from './main.js' */
/** @import { Column } from './table.js' */
/** @template Subject @typedef {{subject: Subject, self: number, total: number}} Ranked */

/**
 * @template Subject
 * @param {Scene} scene @param {(frame: Frame) => number} keyOf @param {(key: number) => Subject} subjectOf
 * @returns {Ranked<Subject>[]}
 */
function rank(scene, keyOf, subjectOf) {
	return [...tally(scene.model, scene.stacks, keyOf)]
		.map(([key, { self, total }]) => ({ subject: subjectOf(key), self, total })).sort((a, b) => b.total - a.total);
}

/** @template Subject @param {Scene} scene @param {Ranked<Subject>[]} rows @param {Column<Ranked<Subject>>[]} columns */
function rankedTable(scene, rows, columns) {
	/** @param {string} title @param {'self' | 'total'} part @returns {Column<Ranked<Subject>>} */
	const share = (title, part) => ({ title, numeric: true, value: row => row[part],
		cell: row => costCell('td', row[part], scene.event.period) });
	return sortableTable([share('Self', 'self'), share('Total', 'total'), ...columns], rows);
}

/** @param {Scene} scene @param {Ranked<Func>[]} rows */
function functionTable(scene, rows) {
	return rankedTable(scene, rows, [
		{ title: 'Function', value: ({ subject }) => `${subject.plain} ${subject.name}`,
			cell: ({ subject }) => el('td', '', link(pathHref([{ line: null, func: subject }]), subject.plain, subject.name)) },
		textColumn('Where', ({ subject }) => `${subject.file.path} ${subject.dso}`,
			({ subject }) => subject.file.path ? placeName(subject.file.path, subject.line) : baseName(subject.dso)),
	]);
}

/** @param {Scene} scene @param {Ranked<Line>[]} rows */
function lineTable(scene, rows) {
	/** @param {Line} line */
	const lineCell = ({ id, file, number, func }) => el('td', '', number
		? link(pathHref([{ line: null, func }], { line: id }), placeName(file.path, number), file.path)
		: `${placeName(file.path, 0)} (no line)`);
	return rankedTable(scene, rows, [
		{ title: 'Line', value: ({ subject }) => `${subject.file.path}:${subject.number}`, cell: row => lineCell(row.subject) },
		textColumn('Function', ({ subject }) => subject.number ? subject.func.plain : ''),
		textColumn('Text', ({ subject }) => subject.file.text.get(subject.number)?.trim() ?? ''),
	]);
}

/** @param {Scene} scene @param {Ranked<SourceFile>[]} rows */
function fileTable(scene, rows) {
	return rankedTable(scene, rows, [
		{ title: 'File', value: ({ subject }) => subject.path, cell: ({ subject }) => el('td', '',
			subject.path ? link(hrefWith({ table: 'Functions', q: subject.path }), subject.path) : '[unknown]',
			subject.doubt && el('span', 'note', subject.doubt)) },
	]);
}

/** @param {Scene} scene @returns {Ranked<Line>[]} */
function ownLines({ model, event }) {
	const own = unpack(model.data.own);
	return [...own.event.keys()].flatMap(i => {
		const subject = model.file(own.file[i]).lines.get(own.line[i]);
		return subject && own.event[i] === event.index ? [{ subject, self: own.self[i], total: own.total[i] }] : [];
	});
}

/** @param {Scene} scene */
function gapSection({ event }) {
	/** @param {string} title @param {typeof event.gaps} gaps @param {boolean} open */
	const list = (title, gaps, open) => gaps.length > 0 && Object.assign(el('details', '',
		el('summary', '', `${title} (${gaps.length})`),
		...gaps.map(gap => el('p', 'gap',
			el('strong', '', `${percent(gap.period, event.period)} ${gap.reason}: `), el('span', 'code', gap.subject),
			gap.count > 1 && ` and ${gap.count - 1} more`, el('br'), el('span', 'faint', gap.advice)))), { open });
	return el('div', '',
		list('Gaps in your code, and their cures', event.gaps.filter(gap => gap.own), event.coverage !== ''),
		list('Other code without lines or text', event.gaps.filter(gap => !gap.own), false));
}

/** @param {Scene} scene */
function totalsLine({ model, event }) {
	const selection = model.data.selection.trim();
	return el('p', '', el('strong', '', `${event.name}: ${amount(event.period, event.unit)}`),
		` in ${amount(event.count)} samples${event.coverage && `; ${event.coverage}`}.`,
		selection && ` Selected by ${selection}: ${percent(event.period, event.all)} of the recording.`);
}

export const rankings = remembering(scene => scene.event, (/** @type {Scene} */ scene) => ({
	funcs: once(() => rank(scene, frame => frame.func.id, id => scene.model.funcs[id])),
	lines: once(() => rank(scene, frame => frame.line.id, id => scene.model.lines[id])),
	files: once(() => rank(scene, frame => frame.line.file.id, id => scene.model.file(id))),
}));

/** @param {Scene} scene */
export function overview(scene) {
	const { model } = scene, { funcs, lines, files } = rankings(scene);
	const tables = tableTabs({
		'Functions': () => functionTable(scene, funcs()),
		'Lines': () => lineTable(scene, lines()),
		'Your lines': () => lineTable(scene, ownLines(scene)),
		'Files': () => fileTable(scene, files()),
	}, () => markFound(document));
	return el('div', '', totalsLine(scene), noteList(model.data.notes), gapSection(scene), flameSection(scene), tables);
}
