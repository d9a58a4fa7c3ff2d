// What the source and assembly views share: a function's lines under a path, and its heading.
import { callersOf, callsByLine, keep, tallyLinesOf } from './costs.js';
import { once, remembering } from './data.js';
import { baseName, costCell, el, link, percent, placeName, plural, withPeriod } from './dom.js';
import { hottestLoopLink } from './loops.js';
import { encodePath, param, pathHref } from './route.js';

/** @import { Func, Line, Model, SourceFile } from './model.js' */
/** @import { Cost, Step } from './costs.js' */
/** @import { Scene } from './scene.js' */
/**
 * @typedef {{file: SourceFile, number: number, line?: Line, cost?: Cost}} Listed
 * @typedef {ReturnType<typeof makeListing>} Listing
 */

/** No selection changes these. Each line of an extent has text, unless the stream was cut down by hand. */
const textRows = remembering(func => func, (/** @type {Func} */ func) => {
	const rows = [];
	for (let number = func.first; number && number <= func.last && func.file.text.has(number); number++)
		rows.push(listedAt(func.file, number, func.file.lines.get(number)));
	return rows;
});

/** The numbered lines at which any sample met the function. They keep their rows under every selection. */
const knownLines = remembering((_, func) => func, (/** @type {Model} */ model, /** @type {Func} */ func) =>
	new Set(model.frames.filter(frame => frame.func === func && frame.line.number).map(({ line }) => line)));

/** @param {SourceFile} file @param {number} number @param {Line} [line] @param {Cost} [cost] @returns {Listed} */
function listedAt(file, number, line, cost) {
	return { file, number, line, cost };
}

/**
 * The function's own text in order, then any other place where it was seen; and what finds a line's row, or -1.
 * `isElsewhere` tells the rows that lie outside the text, if there is one.
 * @param {Func} func @param {Line[]} seen
 */
function placesOf(func, seen) {
	const text = textRows(func);
	/** @param {SourceFile} file @param {number} number */
	const isInText = (file, number) => file === func.file && number >= func.first && number < func.first + text.length;
	/** @param {Line} line */
	const group = ({ file, number }) => !number ? Number.MAX_VALUE : file === func.file ? -1 : file.id;
	const outside = seen.filter(({ file, number }) => !isInText(file, number)).sort((a, b) => group(a) - group(b) || a.number - b.number);
	const before = outside.filter(line => group(line) < 0 && line.number < func.first).length;
	const others = outside.map(line => listedAt(line.file, line.number, line));
	/** @type {Map<Line | undefined, number>} */
	const otherRows = new Map(outside.map((line, i) => [line, i < before ? i : i + text.length]));
	/** @param {SourceFile} file @param {number} number */
	const rowAt = (file, number) => isInText(file, number) ? before + number - func.first : otherRows.get(file.lines.get(number)) ?? -1;
	return { rows: others.slice(0, before).concat(text, others.slice(before)), rowAt,
		isElsewhere: (/** @type {number} */ row) => text.length > 0 && (row < before || row >= before + text.length) };
}

/** @param {Scene} scene @param {Step[]} path */
function makeListing(scene, path) {
	const { func } = path[path.length - 1];
	const kept = keep(scene, path);
	const costs = tallyLinesOf(scene.model, kept, func), calls = once(() => callsByLine(scene.model, kept, func));
	const seen = [...costs.keys()].map(id => scene.model.lines[id]);
	const { rows, rowAt, isElsewhere } = placesOf(func, [...new Set([...knownLines(scene.model, func), ...seen])]);
	for (const line of seen)
		rows[rowAt(line.file, line.number)] = listedAt(line.file, line.number, line, costs.get(line.id));
	/** "No line" is no one place, so nothing is found there. @param {SourceFile} file @param {number} number */
	const rowOf = (file, number) => number ? rowAt(file, number) : -1;
	/** The rows with cost, the costliest first. */
	const hotRows = once(() => seen.map(({ file, number }) => rowAt(file, number))
		.sort((a, b) => (rows[b].cost?.total ?? 0) - (rows[a].cost?.total ?? 0) || a - b));
	/** @param {Listed} listed */
	const callsOn = ({ line }) => (line && calls().get(line)) ?? [];
	const callers = once(() => callersOf(scene.model, kept, func));
	return { func, path, kept, rows, hotRows, callsOn, callers, rowAt, rowOf, isElsewhere,
		whole: param('percent') === 'global' ? scene.period : kept.period };
}

export const listFunction =
	remembering((scene, path) => `${scene.key} ${param('percent')} ${encodePath(path)}`, makeListing);

/** A line as the address names it. Only sampled lines have an id. @param {{file: SourceFile, number: number}} place */
export function lineKey({ file, number }) {
	return String(file.lines.get(number)?.id ?? `${file.id}.${number}`);
}

/** As the address's line, this stands for the one with the most self cost. */
export const HOTTEST_BY_SELF = 'self';

/** A stray sample must not outrank the line whose calls are all the cost. @param {Listing['rows']} rows @param {number[]} hot  by total */
function hottestBySelf(rows, hot) {
	const [best = -1] = [...hot].sort((a, b) => (rows[b].cost?.self ?? 0) - (rows[a].cost?.self ?? 0));
	return best < 0 || 100 * (rows[best].cost?.self ?? 0) >= (rows[hot[0]].cost?.total ?? 0) ? best : hot[0];
}

/** The row that the address names, or -1. @param {Listing} listing */
export function linkedRow({ rows, hotRows }) {
	const key = param('line'), isSampled = !key.includes('.');
	if (key === HOTTEST_BY_SELF)
		return hottestBySelf(rows, hotRows());
	return key ? rows.findIndex(row => Boolean(row.line) === isSampled && lineKey(row) === key) : -1;
}

/** Whether no selection would give the address's line a row. "No line" has one only while it has cost. @param {Model} model @param {Listing} listing */
export function isStrayLine(model, listing) {
	const key = param('line');
	return key !== '' && key !== HOTTEST_BY_SELF && linkedRow(listing) < 0 && model.lines[Number(key)]?.number !== 0;
}

/** The neighbour of `current` in a ranking, or else its first. @param {number[]} ranked @param {number} current @param {number} direction */
export function nextRanked(ranked, current, direction) {
	const rank = ranked.indexOf(current);
	return ranked[rank < 0 ? 0 : (rank + direction + ranked.length) % ranked.length] ?? -1;
}

/** Says that the address names something that is not here. @param {string} what */
export function strayNote(what) {
	return el('p', 'note stray', `The link names a ${what} that is not here. It may be from another page.`);
}

/** @param {Cost | undefined} cost @param {number} whole */
export function costCells(cost, whole) {
	return [costCell('span', cost?.self ?? 0, whole), costCell('span', cost?.total ?? 0, whole)];
}

/** @param {Listing} listing @param {number} index */
export function lineRow({ func, whole, rows, isElsewhere }, index) {
	const { file, number, cost } = rows[index], text = file.text.get(number);
	const place = !number ? '(no line)' : isElsewhere(index) ? ` ${placeName(file.path, number)}, outside this function's text`
		: text === undefined || file !== func.file ? ` ${placeName(file.path, number)}` : '';
	const row = el('div', 'row line', ...costCells(cost, whole), el('span', 'place', number > 0 && String(number)),
		el('span', 'text', text ?? '', place && el('span', 'faint', place)));
	row.classList.toggle('divided', index > 0 && isElsewhere(index) !== isElsewhere(index - 1));
	if (cost?.inlined)
		row.title = `${percent(cost.inlined, whole)} in code inlined here`;
	return row;
}

/** @param {string} place @param {string} text */
export function columnHeadings(place, text) {
	return el('div', 'row heading', el('span', 'number', 'self'), el('span', 'number', 'total'),
		el('span', 'place', place), el('span', 'text', text));
}

/** @param {Scene} scene @param {Listing} listing @param {import('./dom.js').Child[]} actions */
export function listingTitle({ model, event, period }, listing, ...actions) {
	const { func, kept } = listing;
	const where = func.file.path ? placeName(func.file.path, func.line) : baseName(func.dso);
	return el('div', 'title', Object.assign(el('strong', 'code', func.plain), { title: func.name }),
		withPeriod(el('span', 'share', `${percent(kept.period, period)} of ${event.name}`), kept.period),
		Object.assign(el('span', 'faint', `${plural(kept.count, 'sample')} · ${where}`), { title: func.file.path || func.dso }),
		hottestLoopLink(model, listing), ...actions);
}

/** Why the listing may mislead, or has no text. @param {Listing} listing */
export function listingNotes({ func, kept, rows }) {
	const notes = [...new Set(rows.map(row => row.file))].filter(file => file.doubt)
		.map(file => el('p', 'note', `${file.path}: ${file.doubt}`));
	if (!kept.roots.length)
		notes.push(el('p', 'note', 'No selected sample of this event passes through here.'));
	else if (!rows.some(({ file, number }) => file.text.has(number)))
		notes.push(el('p', 'faint', `There is no source for ${func.plain}; the gaps in the overview say why.`));
	return notes;
}

/** The path, each step a link to the view of that function. @param {Step[]} path @param {string} view */
export function crumbs(path, view) {
	return el('div', 'crumbs code', ...path.flatMap(({ line, func }, depth) => [
		line && el('span', 'faint', `${line.number ? `:${line.number}` : ''} › `),
		link(pathHref(path.slice(0, depth + 1), { view }), func.plain, func.name),
	]));
}
