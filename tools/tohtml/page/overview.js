// The first view: the totals, the flame graph, and what costs most.
import { tally, tallyOwnLines } from './costs.js';
import { once, remembering } from './data.js';
import { amount, baseName, costCell, el, link, noteList, percent, placeName } from './dom.js';
import { flameSection, markFound } from './flame.js';
import { loopCaveats, loopFacts, loopHolder, loopHref, loopPlace, reasonsFor, tallyLoops } from './loops.js';
import { hrefWith, pathHref } from './route.js';
import { periodOf } from './scene.js';
import { sortableTable, tableTabs, textColumn } from './table.js';

/** @import { Frame, Func, Line, SourceFile, Stack } from './model.js' */
/** @import { Cost } from './costs.js' */
/** @import { LoopCost } from './loops.js' */
/** @import { Scene } from './scene.js' */
/** @import { Column } from './table.js' */
/** @template Subject @typedef {{subject: Subject, self: number, total: number, waiting: number}} Ranked */

/**
 * @template Subject
 * @param {Scene} scene @param {(stacks: Stack[]) => Map<number, Cost>} costsOf @param {(key: number) => Subject} subjectOf
 * @returns {Ranked<Subject>[]}
 */
function rank({ stacks }, costsOf, subjectOf) {
	const waits = costsOf(stacks.filter(stack => stack.waits));
	return [...costsOf(stacks)]
		.map(([key, { self, total }]) => ({ subject: subjectOf(key), self, total, waiting: waits.get(key)?.total ?? 0 }))
		.sort((a, b) => b.total - a.total);
}

/** @template Subject @param {Scene} scene @param {Ranked<Subject>[]} rows @param {Column<Ranked<Subject>>[]} columns */
function rankedTable(scene, rows, columns) {
	/** @param {string} title @param {'self' | 'total' | 'waiting'} part @returns {Column<Ranked<Subject>>} */
	const share = (title, part) => ({ title, numeric: true, value: row => row[part],
		cell: row => costCell('td', row[part], scene.period, part === 'waiting' ? 'cold' : '') });
	return sortableTable([share('Self', 'self'), share('Total', 'total'),
		...scene.event.wall ? [share('Waiting', 'waiting')] : [], ...columns], rows);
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

/** @param {Scene} scene @param {LoopCost} cost */
function loopLink({ model }, { loop }) {
	return link(loopHref([{ line: null, func: loopHolder(model, loop) }], loop), loopPlace(loop), loop.file.path);
}

/** @param {Scene} scene @param {LoopCost[]} rows */
function loopTable(scene, rows) {
	/** @param {string} title @param {'bodySelf' | 'self' | 'total'} part @returns {Column<LoopCost>} */
	const share = (title, part) => ({ title, numeric: true, value: row => row[part], cell: row => costCell('td', row[part], scene.period) });
	/** @param {LoopCost} cost */
	const facts = ({ loop }) => [loopFacts(scene, [], loop), ...reasonsFor(scene, [], loop).map(({ text }) => text)];
	const table = sortableTable([share('Body', 'bodySelf'), share('Self', 'self'), share('Total', 'total'),
		{ title: 'Loop', value: ({ loop }) => `${loop.file.path}:${loop.first}`, cell: row => el('td', '', loopLink(scene, row)) },
		textColumn('Function', ({ loop }) => loopHolder(scene.model, loop).plain),
		{ title: 'Made of', value: row => facts(row).join('\n'),
			cell: row => el('td', '', ...facts(row).map((text, i) => el('div', i ? 'faint' : '', text))) },
	], rows);
	return el('div', 'loops', table, el('p', 'faint', 'Body is the loop\'s instructions outside nested loops. Self adds those, and total the calls.'),
		...loopCaveats(scene).map(caveat => el('p', 'faint', caveat)));
}

/** @param {Scene} scene @param {LoopCost} hottest */
function hottestLoopLine(scene, hottest) {
	return el('p', '', 'Hottest loop: ', Object.assign(loopLink(scene, hottest), { className: 'hottest-loop' }),
		` in ${loopHolder(scene.model, hottest.loop).plain}, ${percent(hottest.bodySelf, scene.period)}`,
		el('span', 'faint', ` ${loopFacts(scene, [], hottest.loop)}`));
}

/** @param {Scene} scene */
function gapSection({ event, options }) {
	/** @param {string} title @param {typeof event.gaps} gaps @param {boolean} open */
	const list = (title, gaps, open) => gaps.length > 0 && Object.assign(el('details', '',
		el('summary', '', `${title} (${gaps.length})`, options && el('span', 'faint', ' over all times and threads')),
		...gaps.map(gap => el('p', 'gap',
			el('strong', '', `${percent(gap.period, event.period)} ${gap.reason}: `), el('span', 'code', gap.subject),
			gap.count > 1 && ` and ${gap.count - 1} more`, el('br'), el('span', 'faint', gap.advice)))), { open });
	return el('div', '',
		list('Gaps in your code, and their cures', event.gaps.filter(gap => gap.own), event.coverage !== ''),
		list('Other code without lines or text', event.gaps.filter(gap => !gap.own), false));
}

/** Whose time a sum of wall-clock time is, and how it divides. @param {Scene} scene */
function wallPhrase({ model, event, selection, stacks, period }) {
	const { from, to } = selection.range ?? { from: 0, to: Infinity }, picked = new Set(selection.tracks);
	const threads = model.activity.usage(event.index).filter(({ track, curves }) =>
		(!picked.size || picked.has(track)) && curves.some(curve => curve.subarray(from, to).some(Boolean)));
	const waiting = periodOf(stacks.filter(stack => stack.waits));
	return `${threads.length > 1 ? `, summed over ${threads.length} threads` : ''}: ` +
		`${amount(period - waiting, event.unit)} on CPU, ${amount(waiting, event.unit)} waiting`;
}

/** @param {Scene} scene */
function totalsLine(scene) {
	const { model, event, options, period, count } = scene, selection = `${model.data.selection} ${options}`.trim();
	return el('p', 'totals', Object.assign(el('strong', '', `${event.name}: ${amount(period, event.unit)}`), { title: period }),
		` in ${amount(count)} samples`, event.wall && wallPhrase(scene), !options && event.coverage && `; ${event.coverage}`, '.',
		selection && ` ${options ? 'The selection is' : `Selected by ${selection}:`} ${percent(period, event.all)} of the recording.`,
		options && model.data.selection && ` The page was made with${model.data.selection}.`);
}

export const rankings = remembering(scene => scene.key, (/** @type {Scene} */ scene) => {
	const { model } = scene;
	/** @param {(frame: Frame) => number} keyOf @returns {(stacks: Stack[]) => Map<number, Cost>} */
	const by = keyOf => stacks => tally(model, stacks, keyOf);
	return {
		funcs: once(() => rank(scene, by(frame => frame.func.id), id => model.funcs[id])),
		lines: once(() => rank(scene, by(frame => frame.line.id), id => model.lines[id])),
		own: once(() => rank(scene, stacks => tallyOwnLines(model, stacks), id => model.lines[id]).filter(row => row.self)),
		loops: once(() => tallyLoops(model, scene.stacks).sort((a, b) => b.bodySelf - a.bodySelf)),
		files: once(() => rank(scene, by(frame => frame.line.file.id), id => model.file(id))),
	};
});

/** @param {Scene} scene */
export function overview(scene) {
	const { model } = scene, { funcs, lines, own, files, loops } = rankings(scene);
	const tables = tableTabs({
		'Functions': () => functionTable(scene, funcs()),
		'Lines': () => lineTable(scene, lines()),
		'Your lines': () => lineTable(scene, own()),
		...loops().length ? { 'Loops': () => loopTable(scene, loops()) } : {},
		'Files': () => fileTable(scene, files()),
	}, () => markFound(document), scene.event.wall && own().length ? 'Your lines' : 'Functions');
	return el('div', '', totalsLine(scene), loops()[0]?.bodySelf > 0 && hottestLoopLine(scene, loops()[0]),
		noteList(model.data.notes), gapSection(scene), flameSection(scene), tables);
}
