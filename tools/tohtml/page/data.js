// The data that tohtml writes into the page, and its unpacking.

/**
 * @typedef {{columns: string, cells: number[]}} Packed  Numbers, row after row, each as its
 *   difference from the one above.
 * @typedef {Record<string, Float64Array>} Columns  Text is an index into `strings`; an unknown
 *   text or line is 0, and a missing index -1.
 * @typedef {{period: number, own: number, count: number, reason: string, subject: string, advice: string}} Gap
 * @typedef {{index: number, name: string, title: string, unit: string, hasWaits: boolean,
 *   isDuration: boolean, isSampled: boolean, runs: number, period: number, all: number, coverage: string, gaps: Gap[]}} EventSummary
 *   Its periods are sums, and are shown as the mean of `runs`.
 * @typedef {Record<'callShown' | 'callsShown' | 'callIsLine' | 'endPartly' | 'endMostly' | 'remarksShown', number>} Thresholds
 *   Those of common/report/thresholds.h.
 * @typedef {{start: number, width: number, buckets: number}} Axis  Buckets of `width` ns. The first
 *   begins `start` ns after the origin of --time.
 * @typedef {'funcs' | 'locs' | 'nodes' | 'stacks' | 'tracks' | 'series' | 'cells' | 'crossings' |
 *   'files' | 'extents' | 'lines' | 'pieces' | 'insns' | 'sites' | 'addrs' | 'loops' | 'spans' | 'reasons' | 'loopHolders' | 'loopCaveats' | 'remarks'} TableName
 * @typedef {Record<TableName, Packed> &
 *   {command: string, selection: string, skid: string, usage: string[], notes: string[], events: EventSummary[], axis: ?Axis, thresholds: Thresholds, strings: string[], heap?: Heap, waits?: View[]}} ProfileData
 *
 * @typedef {[text: string, tone: number, percent: number]} Cell  Views are those of common/view/view.h.
 * @typedef {{isEntry: number, file: ?string, line: number, range?: string, words: string, cells: Cell[]}} ViewRow
 * @typedef {{event: string, title: string, remark: ?string, columns: {title: string, isFigure: number}[], rows: ViewRow[]}} View
 * @typedef {{headline: string, remark: string, step: number, bytes: number[], views: View[]}} Heap
 * @typedef {{event: string, verdict: string, caveat: ?string, basis: string, views: View[], every: View[]}} EventDiff
 * @typedef {{totals: EventDiff[], usage: string[], notes: string[]}} DiffData
 */

/** @param {Packed} table @returns {Columns} */
export function unpack({ columns, cells }) {
	const names = columns.split(' ');
	return Object.fromEntries(names.map((name, offset) => {
		const column = new Float64Array(cells.length / names.length);
		for (let row = 0, value = 0; row < column.length; row++)
			column[row] = value += cells[row * names.length + offset];
		return [name, column];
	}));
}

/**
 * The map's value for the key, made on first use.
 * @template K, V
 * @param {Map<K, V>} map @param {K} key @param {() => NoInfer<V>} make
 */
export function entry(map, key, make) {
	let value = map.get(key);
	if (value === undefined)
		map.set(key, value = make());
	return value;
}

/** Enough to open a few calls and come back. */
const ANSWERS_KEPT = 4;

/**
 * A function that keeps its last few answers, by key.
 * @template {unknown[]} Args @template Value
 * @param {(...args: Args) => unknown} keyOf @param {(...args: Args) => Value} make
 * @returns {(...args: Args) => Value}
 */
export function remembering(keyOf, make) {
	/** @type {Map<unknown, Value>} */
	const answers = new Map();
	return (...args) => {
		const answer = entry(answers, keyOf(...args), () => make(...args));
		if (answers.size > ANSWERS_KEPT)
			answers.delete(answers.keys().next().value);
		return answer;
	};
}

/** A function that makes its value on first use. @template Value @param {() => Value} make */
export function once(make) {
	/** @type {Value | undefined} */
	let value;
	return () => value ??= make();
}
