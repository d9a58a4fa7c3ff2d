// The overview's tables.
import { callersOf, keep } from './costs.js';
import { amount, baseName, button, costCell, el, percent, placeName } from './dom.js';
import { HOTTEST_BY_SELF } from './listing.js';
import { loopCaveats, loopFacts, loopHolder, loopHref, loopPlace, reasonsFor } from './loops.js';
import { rankOwnLines, rankings } from './rankings.js';
import { go, hrefWith, param, pathHref } from './route.js';
import { sortableTable, textColumn } from './table.js';

/** @import { Func, Line, SourceFile } from './model.js' */
/** @import { LoopCost } from './loops.js' */
/** @import { LibraryCall, Ranked } from './rankings.js' */
/** @import { Scene } from './scene.js' */
/** @import { Samples } from './tree.js' */
/** @import { Column, Phrase } from './table.js' */

/** @template {string} Part @param {Scene} scene @param {string} title @param {Part} part @returns {Column<Record<Part, number>>} */
function shareColumn(scene, title, part) {
	const { hasWaits, unit } = scene.event;
	return { title, value: row => row[part], cell: row => {
		const cell = costCell('td', row[part], scene.period, part === 'waiting' ? 'cold' : '');
		// A share of time that is summed over threads says little by itself.
		if (hasWaits && row[part])
			cell.replaceChildren(amount(row[part], unit), el('span', 'beside', ` ${cell.textContent}`));
		return cell;
	} };
}

/** @template Subject @param {Scene} scene @param {Ranked<Subject>[]} rows @param {Column<Ranked<Subject>>[]} columns */
function rankedTable(scene, rows, columns) {
	return sortableTable([shareColumn(scene, 'Self', 'self'), shareColumn(scene, 'Total', 'total'),
		...scene.event.hasWaits ? [shareColumn(scene, 'Waiting', 'waiting')] : [], ...columns], rows);
}

/** @param {Scene} scene @param {Ranked<Func>[]} rows */
function functionTable(scene, rows) {
	return rankedTable(scene, rows, [
		{ title: 'Function', phrases: ({ subject: func }) =>
			[{ text: func.plain, title: func.name, func: func.id,
				href: sortedBy => pathHref([{ line: null, func }], sortedBy === 'Self' ? { line: HOTTEST_BY_SELF } : {}) }] },
		{ title: 'Where', phrases: ({ subject: { file, line, dso } }) =>
			[{ text: file.path ? placeName(file.path, line) : baseName(dso), title: file.path || dso }] },
		{ title: 'Callers', cell: ({ subject }) => el('td', 'number', Object.assign(
			button('plain', () => go({ table: 'Callers', of: subject.id, q: '', rows: '' }), 'show'), { ariaLabel: `Show what calls ${subject.plain}` })) },
	]);
}

/** @param {Line} line @returns {Phrase} */
function linePhrase({ id, file, number, func }) {
	return number ? { text: placeName(file.path, number), title: file.path, func: func.id, href: () => pathHref([{ line: null, func }], { line: id }) }
		: { text: `${placeName(file.path, 0)} (no line)` };
}

/** @param {Line} line */
function lineText({ file, number }) {
	return file.text.get(number)?.trim() ?? '';
}

/** As the other reports word it. @param {Scene} scene @param {Ranked<Line>} row @param {LibraryCall} call @returns {Phrase} */
function libraryPhrase(scene, { subject: line, self }, { caller, func, period, ends }) {
	const { callIsLine, endPartly, endMostly } = scene.model.data.thresholds;
	const [end, endPeriod] = [...ends].sort((a, b) => b[1] - a[1])[0] ?? [func.plain, 0], endShare = 100 * endPeriod / period;
	const share = 100 * period / self < callIsLine ? ` (${percent(period, scene.period)})` : '';
	const where = end === func.plain || endShare < endPartly ? ''
		: `, ${endShare < endMostly ? 'partly' : 'mostly'} in ${end} (${percent(endPeriod, scene.period)})`;
	return { text: func.plain + share + where, title: func.name, className: 'library-call',
		href: () => pathHref([{ line: null, func: caller }, { line, func }]) };
}

/** @param {Scene} scene @param {Ranked<Line>[]} rows @param {Map<Line, Map<string, LibraryCall>>} [calls]  To show beneath them. */
function lineTable(scene, rows, calls) {
	const { callShown, callsShown } = scene.model.data.thresholds;
	/** @param {Ranked<Line>} row */
	const beneath = row => [...calls?.get(row.subject)?.values() ?? []]
		.filter(call => 100 * call.period / row.self >= callShown).sort((a, b) => b.period - a.period)
		.slice(0, callsShown).map(call => libraryPhrase(scene, row, call));
	return rankedTable(scene, rows, [
		{ title: 'Line', phrases: ({ subject }) => [linePhrase(subject)] },
		textColumn('Function', ({ subject }) => subject.number ? subject.func.plain : ''),
		{ title: 'Text', phrases: row => [{ text: lineText(row.subject) }, ...beneath(row)] },
	]);
}

/** @param {Scene} scene @param {Ranked<SourceFile>[]} rows */
function fileTable(scene, rows) {
	return rankedTable(scene, rows, [{ title: 'File', phrases: ({ subject: { path, doubt } }) => [
		path ? { text: path, href: () => hrefWith({ table: 'Functions', q: baseName(path), rows: '' }) } : { text: '[unknown]' },
		...doubt ? [{ text: doubt, className: 'note' }] : []] }]);
}

/** @param {Scene} scene @param {LoopCost} cost */
export function loopPhrase({ model }, { loop }) {
	const func = loopHolder(model, loop);
	return { text: loopPlace(loop), title: loop.file.path, func: func.id, href: () => loopHref([{ line: null, func }], loop) };
}

/** @param {Scene} scene @param {LoopCost[]} rows */
function loopTable(scene, rows) {
	/** @type {Column<LoopCost>[]} */
	const columns = [shareColumn(scene, 'Body', 'bodySelf'), shareColumn(scene, 'Self', 'self'), shareColumn(scene, 'Total', 'total'),
		{ title: 'Loop', phrases: row => [loopPhrase(scene, row)] },
		textColumn('Function', ({ loop }) => loopHolder(scene.model, loop).plain),
		{ title: 'Made of', phrases: ({ loop, parts = [] }) => [...parts.map(part =>
			({ text: (parts.length > 1 ? `${percent(part.bodySelf, scene.period)} ` : '') + loopFacts(scene, [], part.loop) })),
			...reasonsFor(scene, [], loop).map(({ text }) => ({ text, className: 'faint' }))] }];
	return el('div', 'loops', sortableTable(columns, rows),
		el('p', 'faint', 'Body is the loop\'s instructions outside nested loops. Self adds those, and total the calls.'),
		...loopCaveats(scene).map(caveat => el('p', 'faint', caveat)));
}

/** @param {Scene} scene @param {Func} func */
function callerTable(scene, func) {
	const kept = keep(scene, [{ line: null, func }]), callers = callersOf(scene.model, kept, func);
	/** @type {Column<typeof callers[0]>[]} */
	const columns = [shareColumn(scene, 'Total', 'total'),
		{ title: 'Line', phrases: call => [{ ...linePhrase(call.line),
			href: () => pathHref([{ line: null, func: call.func }, { line: call.line, func }]) }] },
		textColumn('Function', call => call.func.plain), textColumn('Text', call => lineText(call.line))];
	return el('div', '', el('p', '', `The lines that call ${func.plain}, which is ${percent(kept.period, scene.period)} of ${scene.event.title}.`),
		sortableTable(columns, callers));
}

/** Each sample counts for the last of the user's lines on its way to the function. @param {Scene} scene @param {Func} func */
function ownCallerTable(scene, func) {
	/** @param {Samples} samples */
	const above = samples => {
		const { tree, roots, total, counts } = keep(samples, [{ line: null, func }]);
		return tree.sum(roots.map(root => tree.parent[root]), roots.map(root => total[root]), roots.map(root => counts[root]));
	};
	return el('div', '', el('p', '', `Your lines that reach ${func.plain}, through any library code. Self is what they spend in it.`),
		lineTable(scene, rankOwnLines({ ...scene, ...above(scene), waits: () => above(scene.waits()) })));
}

/** By the name of its tab. As in the text report, the user's lines come first. @param {Scene} scene */
export function overviewTables(scene) {
	const { funcs, lines, own, calls, files, loops } = rankings(scene), called = scene.model.funcs[parseInt(param('of'))];
	return {
		...own().length ? { 'Your lines': () => el('div', '', lineTable(scene, own(), calls()),
			el('p', 'faint', 'Self includes the library code that a line calls.')) } : {},
		'Functions': () => functionTable(scene, funcs()),
		'Lines': () => lineTable(scene, lines()),
		...loops().length ? { 'Loops': () => loopTable(scene, loops()) } : {},
		'Files': () => fileTable(scene, files()),
		...called ? { 'Callers': () => callerTable(scene, called) } : {},
		...called?.system ? { 'Your callers': () => ownCallerTable(scene, called) } : {},
	};
}
